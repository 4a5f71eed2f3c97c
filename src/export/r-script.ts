/** Generates an R script that checks the exported effects by linear regression, and refits the counts with R stm. */
import type { EffectDesign } from '../effects/estimator';
import type { Basis } from '../stats/basis';
import { MISSING_LEVEL, type Covariate } from '../stats/covariate';
import type { DesignPlan } from '../stats/design-matrix';
import type { FitResult } from '../storage/study-data';

export const R_SCRIPT_SIGNATURE = '# Exported by Topic Lens.';

/** An R string literal in ASCII, which parses the same in any locale. All user text enters the script through this. */
function toRString(text: string): string {
  return `"${text.replace(/[^ !#-[\]-~]/gu, (character) => `\\U{${(character.codePointAt(0) || 32).toString(16)}}`)}"`;
}

const toRVector = (values: (string | number)[]): string =>
  `c(${values.map((value) => (typeof value === 'string' ? toRString(value) : value)).join(', ')})`;

function toRExpression(basis: Basis, { type }: Covariate): string {
  const cells = `meta[[${toRString(basis.name)}]]`;
  const numericValues = type === 'date' ? `days(${cells})` : `as.numeric(${cells})`;
  switch (basis.kind) {
    case 'levels':
      return `factor(ifelse(${cells} == "", ${toRString(MISSING_LEVEL)}, ${cells}), levels = ${toRVector(basis.levels)})`;
    case 'tags':
      return `I(sapply(${toRVector(basis.levels)}, function(tag) 1 * grepl(paste0("; ", tag, "; "), paste0("; ", ${cells}, "; "), fixed = TRUE)))`;
    case 'log':
      return `log(${numericValues})`;
    case 'line':
      return basis.unit === 1 ? numericValues : `(${numericValues} - ${basis.origin}) / ${basis.unit}`;
    case 'spline': {
      const { degree, knots } = basis.spline;
      return `I(splines::bs(${numericValues}, degree = ${degree}, knots = ${toRVector(knots.slice(degree + 1, -degree - 1))}, Boundary.knots = ${toRVector([knots[0], knots[knots.length - 1]])})[, , drop = FALSE])`;
    }
  }
}

/** R statements that build the data frame `frameName` from a plan's variables, and the formula's right-hand side. */
function createDataFrameCode(
  frameName: string,
  { bases, terms }: DesignPlan,
  covariates: Covariate[],
): [lines: string[], formula: string] {
  const names = bases.map(({ name }, i) => `${/^[a-z]\w*$/i.test(name) ? name : 'x'}.${i + 1}`);
  const lines = bases.map(
    (basis, i) =>
      `${frameName}$${names[i]} <- ${toRExpression(basis, covariates.find(({ name }) => name === basis.name) as Covariate)}`,
  );
  return [
    [`${frameName} <- data.frame(row.names = seq_len(nrow(meta)))`, ...lines],
    terms.map(({ factors }) => factors.map(({ basis }) => names[basis]).join(':')).join(' + '),
  ];
}

function createEffectsCheck(
  { validatedDesign, cluster, clusters, weightsName }: EffectDesign,
  covariates: Covariate[],
): string {
  const [lines, formula] = createDataFrameCode('design', validatedDesign.plan, covariates);
  // Without a cluster variable, passages are clustered by file path (column 2), and other documents not at all.
  const defaultUnits = clusters ? 'meta[[2]]' : 'character(nrow(meta))';
  const units = cluster ? `meta[[${toRString(cluster.name)}]]` : defaultUnits;
  return `
# The effects again: each topic's unbiased share, regressed on the covariates.
${lines.join('\n')}
shares <- read_table("shares.csv")[-1]
effects <- read_table("effects.csv")
ledger <- read_table("documents.csv")
weight <- ${weightsName ? `as.numeric(meta[[${toRString(weightsName)}]])` : 'rep(1, nrow(meta))'}
unit <- ${units}
unit <- ifelse(unit == "", paste("row", seq_along(unit)), unit)
used <- meta[[1]] %in% ledger[[1]][ledger$status == "modelled"] & complete.cases(design, weight) & weight > 0
for (topic in names(shares)) {
  frame <- cbind(design, share = as.numeric(shares[[topic]]), weight)[used, ]
  regression <- lm(share ~ ${formula || '1'}, data = frame, weights = weight)
  ours <- effects[paste0("topic_", effects[[1]]) == topic, ]
  cat(topic, "largest difference from effects.csv:", max(abs(sort(coef(regression)) - sort(as.numeric(ours$estimate)))), "\\n")
  # effects.csv has these errors times its column "calibration".
  # It limits a difference between levels to the range -1 to 1, and lm does not.
  if (requireNamespace("clubSandwich", quietly = TRUE) && nrow(frame) <= 5000)
    print(clubSandwich::coef_test(regression, vcov = "CR2", cluster = unit[used]))
}
`;
}

/** @param header the column names of `corpus.meta.csv` */
export function createReplicationScript(
  { options, plan, content }: FitResult,
  header: string[],
  covariates: Covariate[],
  effects?: EffectDesign,
): string {
  const isExported = ({ name }: { name: string }): boolean => header.includes(name);
  const [lines, formula] = createDataFrameCode(
    'covariates',
    plan.bases.every(isExported) ? plan : { ...plan, bases: [], terms: [] },
    covariates,
  );
  const groups = content?.covariates.filter(isExported).map(({ name }) => `meta[[${toRString(name)}]]`) ?? [];
  const stmArguments = [
    `K = ${Math.max(options.topics, 2)}`,
    formula && `prevalence = ~ ${formula}`,
    groups.length > 0 && 'content = ~ group',
    `data = covariates, init.type = "Spectral", seed = ${options.seed}, verbose = FALSE`,
  ];
  const canCheckEffects =
    effects?.validatedDesign.covariates.every(isExported) && (!effects.cluster || isExported(effects.cluster));
  return `${R_SCRIPT_SIGNATURE} Run it with Rscript, or source it from its folder. It needs the package stm.
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
if (length(script) == 1 && basename(script) == "replicate.R") setwd(dirname(gsub("~+~", " ", script, fixed = TRUE)))

# A cell that a spreadsheet would run was given a leading apostrophe, which is taken off here.
read_table <- function(name) {
  table <- read.csv(name, colClasses = "character", na.strings = character(), check.names = FALSE, encoding = "UTF-8")
  table[] <- lapply(table, function(cells) sub("^'(\\\\s*[-=+@\\uff1d\\uff0b\\uff20\\uff0d])", "\\\\1", cells))
  table
}
days <- function(cells) as.numeric(as.Date(substr(cells, 1, 10), "%Y-%m-%d"))
meta <- setNames(read_table("corpus.meta.csv"), ${toRVector(header)})
${effects && canCheckEffects ? createEffectsCheck(effects, covariates) : ''}
# The same counts, fitted by R stm. It is another fit: compare its topics with topics.csv by their words, not their numbers.
library(stm)
documents <- readLdac("corpus.ldac")
vocab <- readLines("corpus.vocab", encoding = "UTF-8")
${[...lines, ...(groups.length > 0 ? [`covariates$group <- factor(paste(${groups.join(', ')}))`] : [])].join('\n')}
model <- stm(documents, vocab, ${stmArguments.filter(Boolean).join(', ')})
print(labelTopics(model))
`;
}
