// Everything that Share hands out is used as its receiver would use it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from './rig.js';
import { article, eventually, MOTION, percent, playground, simulate, tab } from './user.js';

const SCENARIO = { algorithm: 'ring', servers: ['east', 'west', 'north'], vnodes: 12, keys: 200, steps: [{ add: 'south' }] };

async function share(t, options) {
  const user = await playground(t, SCENARIO, options);
  await user.press('Share');
  return user;
}

test('the link, the element and the iframe work as pasted into another site', async (t) => {
  const user = await share(t, { permissions: ['clipboard-read', 'clipboard-write'] });
  await user.shows(SCENARIO, user.figure.locator('shard-scope'));
  const copy = async (what) => {
    await user.press(`Copy ${what}`);
    return user.page.evaluate(() => navigator.clipboard.readText());
  };
  await user.choose('Controls in the embed', { label: 'With tracing and a timeline' });
  const [link, element, iframe] = [await copy('link'), await copy('element'), await copy('iframe')];

  const [reader, blog] = await Promise.all([tab(t), serve()]);
  t.after(blog.close);
  for (const url of [link, article(element, { head: '', on: blog })]) {
    await reader.visit(url);
    await reader.shows(SCENARIO);
    assert.equal(await reader.slider('Timeline').count(), 1);
  }
  await reader.page.goto(article(iframe, { head: '', on: blog }));
  const framed = reader.page.frameLocator('iframe').locator('shard-scope');
  await reader.shows(SCENARIO, framed);
  assert.equal(await framed.getByRole('slider').count(), 1);
});

test('a step in the preview changes neither the playground nor its URL', async (t) => {
  const user = await share(t);
  const [url, preview] = [user.page.url(), user.figure.locator('shard-scope')];
  await preview.getByRole('button', { name: 'Remove east' }).click();
  await user.shows({ ...SCENARIO, steps: [...SCENARIO.steps, { remove: 'east' }] }, preview);
  await user.shows(SCENARIO);
  assert.equal(user.page.url(), url);
});

test('the PNG and SVG show the figure, and the animated SVG moves in an <img>', async (t) => {
  const user = await share(t, MOTION);
  const [png, still, animated] = [await user.download('PNG'), await user.download('SVG'), await user.download('Animated SVG')];
  for (const { text } of [still, animated]) {
    const { texts, tags } = await user.readSvg(text);
    assert.ok(texts.some((it) => it.includes(`${percent(simulate(SCENARIO).moved / 200)} of keys moved`)));
    assert.ok(!tags.includes('script'));
  }
  const colours = await user.page.evaluate(async (base64) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    return new Set(new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer)).size;
  }, png.bytes.toString('base64'));
  assert.ok(colours > 100, `${colours} colours`);

  await user.page.goto(article(`<img src="data:image/svg+xml;base64,${animated.bytes.toString('base64')}">`, { head: '' }));
  const first = await user.page.screenshot();
  await eventually(async () => assert.ok(!first.equals(await user.page.screenshot()), 'the picture never changes'));
});

test('the HTML page needs no other file, and the scenario file opens in Node', async (t) => {
  const user = await share(t);
  assert.deepEqual(simulate(JSON.parse((await user.download('Scenario file')).text)), simulate(SCENARIO));
  const { url } = await user.download('HTML page');
  const reader = await (await tab(t, { offline: true })).visit(url);
  await reader.shows(SCENARIO);
  await reader.press('Remove east');
  await reader.shows({ ...SCENARIO, steps: [...SCENARIO.steps, { remove: 'east' }] });
  assert.deepEqual(reader.requests, [url]);
});

test("the embeds take a folder and a theme, and the iframe is as tall as its figure's natural height", async (t) => {
  for (const scenario of [SCENARIO, { ...SCENARIO, trace: 'a' }, { ...SCENARIO, caption: "It's here." }, { view: 'compare' }]) {
    const user = await playground(t, scenario);
    await user.press('Share');
    await user.field("Folder of Shardscope's files").fill('/assets');
    await user.choose('Theme of the embed', 'dark');
    for (const controls of ['Compact', 'With tracing and a timeline']) {
      await user.choose('Controls in the embed', { label: controls });
      await eventually(async () => {
        const [, height] = /^<iframe src="\/assets\/embed.html#.*theme=dark&.* height="(\d+)"/.exec(await user.field('Iframe').inputValue());
        assert.equal(Number(height), await user.figure.locator('shard-scope').evaluate((preview) => preview.naturalHeight));
      });
    }
  }
});

test('the keyboard reaches nothing that the sheet covers, and comes back to its button', async (t) => {
  const user = await playground(t);
  const focused = () => user.figure.evaluate(({ shadowRoot: { activeElement: it } }) => it?.closest('.stage') ? 'the stage' : it?.textContent);
  await user.press('Data');
  for (let presses = 0; presses < 30; presses++) {
    await user.page.keyboard.press('Tab');
    assert.notEqual(await focused(), 'the stage');
  }
  await user.button('Close').focus();
  await user.page.keyboard.press('Escape');
  await eventually(async () => assert.equal(await focused(), 'Data'));
});

test("Escape in the preview closes the preview's own sheet, and then Share", async (t) => {
  const user = await playground(t);
  const [preview, dialogs] = [user.figure.locator('shard-scope'), user.figure.getByRole('dialog')];
  await user.press('Share');
  await preview.getByRole('button', { name: 'Data' }).click();
  for (const left of [1, 0]) {
    await eventually(async () => assert.equal(await dialogs.count(), left + 1));
    await preview.locator(':focus').press('Escape');
    await eventually(async () => assert.equal(await dialogs.count(), left));
  }
});
