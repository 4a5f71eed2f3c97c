import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readProse } from '../../src/corpus/formats/format-registry';
import { createDocx, createPdf } from '../helpers/office-files';
import { runCliJson, inspectFiles, createWorkspace } from '../helpers/workspace';

const extractFileTerms = async (name, content) =>
  Object.keys((await inspectFiles({ [name]: content })).documents[0].terms).join(' ');

test('Japanese gives the same terms in every encoding', async () => {
  const text = '髙島屋の会議で、①経済政策と税金の問題を話し合った。猫と犬の写真も見た。\n';
  const eucCompatibleText = text.replace('髙', '高').replace('①', '');
  for (const [source, encodings] of [
    [text, ['utf8', 'cp932', 'utf16le', 'utf16be']],
    [eucCompatibleText, ['euc-jp']],
  ]) {
    const expected = await extractFileTerms('a.txt', source);
    expect(expected).toContain('税金');
    for (const encoding of encodings)
      expect(
        await extractFileTerms('a.txt', iconv.encode(source, encoding, { addBOM: encoding.startsWith('utf') })),
        encoding,
      ).toBe(expected);
  }
});

test('English in Windows-1252 gives the same terms, and the registry records the encoding', async () => {
  const text = 'The café’s “crème brûlée” costs £5 – a naïve price for the dessert.';
  const { documents } = await inspectFiles({ 'a.txt': text, 'b.txt': iconv.encode(text, 'cp1252') });
  expect(documents[1].terms).toEqual(documents[0].terms);
  expect(documents.map(({ encoding }) => encoding)).toEqual(['UTF-8', 'WINDOWS-1252']);
});

const MARKDOWN = `---
title: Zebra
---
# Soup **reci**pe {#anchor}

Stir the [onion](https://example.com/junk "junk") and \`junk()\` at https://junk.example/junk <span class="junk">garlic</span>.
![junk](junk.png) {% include junk.html %} {{ junk }} [[junk-page|butter]] [[pepper]] ![[junk.png]] caf&eacute; 1 <2 salt

\`\`\`js
junk();
\`\`\`

    junk();

{% highlight js %}
junk();
{% endhighlight %}

<div style="junk"><script>junk()</script><pre>
junk

junk</pre>flour</div>

<!-- junk -->
[junk]: https://junk.example
`;

test.each(['\n', '\r\n', '\r'])(
  'Markdown markup is masked, and offsets are preserved (line ending %j)',
  async (lineEnding) => {
    const source = MARKDOWN.replaceAll('\n', lineEnding);
    expect(await extractFileTerms('a.md', source)).toBe('butter café flour garlic onion pepper recipe salt soup stir');
    const { text } = await readProse('a.md', source);
    expect([text.length, text.indexOf('flour'), text.split(lineEnding).length]).toEqual([
      source.length,
      source.indexOf('flour'),
      source.split(lineEnding).length,
    ]);
  },
);

test.each([
  ['a.mdx', "import Junk from './junk'\n\n# Soup\n\n<Junk size={junk}>onion {junk}</Junk>"],
  [
    'a.html',
    '<html><head><style>junk{}</style></head><body><nav>junk</nav><h1>Soup</h1><p>on<b>ion</b><br><code>junk</code></p></body></html>',
  ],
  ['a.rst', 'Soup\n====\n\n.. code-block:: junk\n\n   junk()\n\nThe :ref:`onion` ``junk``'],
  [
    'a.tex',
    '\\documentclass{junk}\n\\begin{document}\n\\section{Soup}\\label{junk} % junk\n\\emph{onion} $junk$ \\cite{junk}\n\\end{document}',
  ],
  [
    'a.org',
    '#+OPTIONS: junk\n* TODO Soup\n:PROPERTIES:\n:ID: junk\n:END:\n[[junk][onion]]\n#+begin_src junk\njunk\n#+end_src',
  ],
  ['a.adoc', '= Soup\n:junk: junk\n\n[source,junk]\n----\njunk\n----\nonion `junk`'],
  [
    'article',
    'From: junk@example.com\nNewsgroups: junk.junk\nSubject: Re: soup\n\nOn Monday, Junk wrote:\n> onion (Applause.)',
  ],
  ['a.md', 'A <button> for soup.\n\nThe <code>junk</code> onion'],
  ['a.txt', '<H1>Soup</H1>\nonion&nbsp;<br> {{junk}}'],
])('only the prose of %s gives terms', async (name, content) => {
  expect(await extractFileTerms(name, content)).toBe('onion soup');
});

test('Word and PDF files are read by the built command line', () => {
  const files = {
    'a.docx': createDocx(['Soup &amp; onion', '猫と犬']),
    'b.pdf': createPdf([['Soup and on-', 'ion']]),
    'c.pdf': createPdf([['税金と経', '済の問題']]),
    'd.pdf': createPdf([[]]),
    'e.docx': 'not a zip',
  };
  const { documents } = runCliJson('inspect', createWorkspace(files));
  expect(documents.map(({ terms }) => Object.keys(terms).join(' '))).toEqual([
    'onion soup 犬 猫',
    'onion soup',
    '問題 税金 経済',
    '',
    '',
  ]);
  expect(documents.slice(3).map(({ reason }) => reason)).toEqual([
    expect.stringContaining('PDF with no text'),
    expect.stringContaining('damaged'),
  ]);
});

test('a transcript is not parsed as mail headers', async () => {
  expect(await extractFileTerms('a.txt', 'Date: 1\nSubject: 2\nQ: soup?\nA: onion.\n')).toContain('onion soup');
});

test('Aozora Bunko ruby and annotations give no terms', async () => {
  expect(
    await extractFileTerms('a.txt', '下人《げにん》が［＃「が」に傍点］｜羅生門《らしょうもん》の雨（拍手）'),
  ).toBe('下人 羅生門 雨');
});

test('YAML or TOML front matter gives covariates, and invalid front matter is read as text and reported', async () => {
  const { documents, covariates, notices } = await inspectFiles({
    'a.md': '---\ndate : 2024-01-05T23:30:00-09:00\ntags:\n\t- Soup\n\t- rail\ndraft: no\n---\nsoup',
    'b.md': '+++\ndate = 2024-02-09\ntags = ["soup"]\ndraft = "yes"\n+++\ntrain',
    'c.md': '---\ntitle: [unclosed\n---\nonion',
    '2023-03-01-d.md': '---\n\nA rule, then garlic.',
  });
  expect(covariates.map(({ name, type }) => `${name} ${type}`)).toEqual(['date date', 'tags tags', 'draft category']);
  expect(documents.map((document) => document.covariates)).toEqual([
    { date: '2023-03-01', tags: null, draft: null },
    { date: '2024-01-05', tags: ['Soup', 'rail'], draft: 'no' },
    { date: '2024-02-09', tags: ['Soup'], draft: 'yes' },
    { date: null, tags: null, draft: null },
  ]);
  expect(documents[3].terms).toHaveProperty('onion');
  expect(notices).toEqual(['c.md: the front matter is broken, so it was read as text.']);
});
