/** The works that a report can cite. */
export const BIBLIOGRAPHY = {
  lda: 'Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet allocation. Journal of Machine Learning Research 3, 993–1022.',
  gibbs: 'Griffiths, T. L. and Steyvers, M. (2004). Finding scientific topics. PNAS 101, 5228–5235.',
  ctm: 'Blei, D. M. and Lafferty, J. D. (2007). A correlated topic model of Science. Annals of Applied Statistics 1, 17–35.',
  sage: 'Eisenstein, J., Ahmed, A. and Xing, E. P. (2011). Sparse additive generative models of text. ICML.',
  stm: 'Roberts, M. E., Stewart, B. M. and Airoldi, E. M. (2016). A model of text for experimentation in the social sciences. Journal of the American Statistical Association 111, 988–1003.',
  relevance:
    'Sievert, C. and Shirley, K. (2014). LDAvis: a method for visualizing and interpreting topics. Workshop on Interactive Language Learning, Visualization, and Interfaces.',
  cr2: 'Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors for linear regression with multi-stage samples. Survey Methodology 28, 169–181.',
  fdr: 'Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate. Journal of the Royal Statistical Society B 57, 289–300.',
  intrusion:
    'Chang, J., Boyd-Graber, J., Gerrish, S., Wang, C. and Blei, D. M. (2009). Reading tea leaves: how humans interpret topic models. Advances in Neural Information Processing Systems 22.',
  alpha: 'Krippendorff, K. (2004). Content Analysis: An Introduction to Its Methodology, second edition. Sage.',
  wilson:
    'Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. Journal of the American Statistical Association 22, 209–212.',
  raoScott:
    'Rao, J. N. K. and Scott, A. J. (1984). On chi-squared tests for multiway contingency tables with cell proportions estimated from survey data. Annals of Statistics 12, 46–60.',
  logOdds:
    'Monroe, B. L., Colaresi, M. P. and Quinn, K. M. (2008). Fightin’ words: lexical feature selection and evaluation for identifying the content of political conflict. Political Analysis 16, 372–403.',
  louvain:
    'Blondel, V. D., Guillaume, J.-L., Lambiotte, R. and Lefebvre, E. (2008). Fast unfolding of communities in large networks. Journal of Statistical Mechanics, P10008.',
  correspondence: 'Greenacre, M. (2007). Correspondence Analysis in Practice, second edition. Chapman and Hall.',
  umap: 'McInnes, L., Healy, J. and Melville, J. (2018). UMAP: uniform manifold approximation and projection for dimension reduction. arXiv:1802.03426.',
  coherence:
    'Mimno, D., Wallach, H. M., Talley, E., Leenders, M. and McCallum, A. (2011). Optimizing semantic coherence in topic models. EMNLP.',
};

/** Adds `works` to the report's references, and returns `sentence` unchanged. */
export type CiteWorks = (sentence: string, ...works: (keyof typeof BIBLIOGRAPHY)[]) => string;
