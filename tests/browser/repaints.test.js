// Painting is most of a frame, so a picture that hasn't changed must not be painted again.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, playground } from './user.js';

/** A playground at rest, whose `painted` lists each picture that is painted from now on. */
async function watched(t, scenario) {
  const user = await playground(t, scenario);
  await user.frames(10);
  await user.figure.evaluate(({ shadowRoot }) => {
    const { clearRect } = CanvasRenderingContext2D.prototype;
    window.painted = [];
    CanvasRenderingContext2D.prototype.clearRect = function (...box) {
      if (shadowRoot.contains(this.canvas)) painted.push(this.canvas.dataset.picture);
      clearRect.apply(this, box);
    };
  });
  return user;
}

test("a long job's progress bar moves while the pictures are left alone", async (t) => {
  const user = await watched(t, { keys: 2_000_000, servers: 200 });
  await user.press('Rendezvous (HRW)');
  const repaints = await user.figure.evaluate(async ({ shadowRoot }) => {
    const seen = new Set();
    const watch = async (count) => {
      while (seen.size < count) {
        await new Promise(requestAnimationFrame);
        const bar = shadowRoot.querySelector('progress');
        if (bar) seen.add(bar.value);
        else if (seen.size > 0) throw new Error('the job ended too soon');
      }
    };
    await watch(2);
    painted.length = 0;
    await watch(6);
    return painted;
  });
  assert.deepEqual(repaints, []);
  await user.press('Cancel');
  await user.figure.locator('progress').waitFor({ state: 'detached' });
});

test('scrolling the weight table leaves the bins alone', async (t) => {
  const user = await watched(t, { algorithm: 'rendezvous' });
  await user.figure.locator('.scroller').evaluate((scroller) => scroller.scrollBy(0, 28 * 100));
  await user.reads(user.figure.locator('.place'), /^101–/);
  assert.deepEqual(await user.page.evaluate('painted'), []);
});

test('a new theme paints each picture once', async (t) => {
  const user = await watched(t, {});
  await user.figure.evaluate((figure) => figure.setAttribute('theme', 'dark'));
  await eventually(async () => assert.notDeepEqual(await user.page.evaluate('painted'), []));
  await user.frames(20);
  assert.deepEqual(await user.page.evaluate('painted'), ['rule', 'bins']);
});
