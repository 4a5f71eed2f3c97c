import { join } from 'node:path';
import { expect, test } from 'vitest';

import { findLabelDefects, useEditor } from '../helpers/editor-helpers';
import { runCli, createWorkspace } from '../helpers/workspace';

const editor = useEditor();
const HOSTILE_NAME = '</script><img src=x onerror=alert(1)>';

test.each(['state-of-the-union', 'sports-news-ja'])(
  'the report on %s opens with no request and no error, and keeps names as text',
  async (sample) => {
    const [modelPath, reportPath] = ['m.topics', 'report.html'].map((name) => join(createWorkspace(), name));
    runCli('fit', `dist/samples/${sample}`, '--out', modelPath);
    runCli('label', modelPath, '--rename', `1=${HOSTILE_NAME}`);
    expect(runCli('report', modelPath, '--to', reportPath).status).toBe(0);

    const page = await editor.context.newPage();
    await page.setViewportSize({ width: 1280, height: 720 });
    const events = [];
    page
      .on('request', (request) => events.push(request.url()))
      .on('pageerror', (error) => events.push(error))
      .on('console', (message) => events.push(message.text()));
    await page.goto(`file://${reportPath}`);
    await page.getByRole('heading', { name: HOSTILE_NAME }).first().waitFor();
    const actual = {
      sections: await page.locator('h1').allTextContents(),
      quotations: await page.locator('blockquote').count(),
      images: await page.locator('img').count(),
      labels: await findLabelDefects(page),
    };
    const methodsText = (await page.locator('h1:has-text("Methods") ~ p').allTextContents()).join();
    await page.close();
    expect(events).toEqual([`file://${reportPath}`]);
    expect(actual).toMatchObject({
      sections: ['m', 'Findings', 'Topics', 'Diagnostics', 'Methods'],
      images: 0,
      labels: [],
    });
    expect(actual.quotations).toBeGreaterThan(3);
    expect(methodsText).toMatch(
      /each term is in \d+ to.*Topic Lens \d+\.\d+\.\d+ we fitted latent Dirichlet allocation/,
    );
  },
);
