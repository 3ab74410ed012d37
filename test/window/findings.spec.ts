import { expect, test } from './app';
import { CASE, npy, ramp, writeFiles, writeProject } from './project';

/** From now on, notes each dashed outline on a canvas as shares of the picture under it. */
function watchOutlines() {
  const { prototype } = CanvasRenderingContext2D;
  const { drawImage, rect, stroke } = prototype;
  let picture, last;
  prototype.drawImage = function (...parts) {
    if (this.canvas.closest?.('[aria-label="Error map"]')) {
      picture = parts.slice(-4);
      globalThis.outlines = [];
    }
    drawImage.apply(this, parts);
  };
  prototype.rect = function (...box) {
    last = box;
    rect.apply(this, box);
  };
  prototype.stroke = function (...path) {
    if (picture && this.getLineDash().length > 0) {
      const [x, y, width, height] = picture;
      const shares = [
        (last[0] - x) / width,
        (last[1] - y) / height,
        last[2] / width,
        last[3] / height,
      ];
      globalThis.outlines.push(shares.map((share) => Math.abs(Math.round(share * 16)) / 16));
    }
    stroke.apply(this, path);
  };
}

test('a cause is stated, and outlined on the error map', async ({ launch, scratch }, info) => {
  const paths = writeProject(scratch);
  const app = await launch({ files: [paths['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.page.evaluate(watchOutlines);
  const findings = app.detail.getByRole('list', { name: 'Findings' });
  const outlines = () => app.page.evaluate(() => globalThis.outlines);

  await test.step('of a kernel that is being edited', async () => {
    await app.openFile('scale.wgsl');
    await app.edit('+ 1.0;', '+ f32(id.x % 64 < 48);');
    await expect(findings).toContainText('region It is wrong only in columns from 48 on');
    await expect.poll(outlines).toEqual([[0.75, 0, 0.25, 1]]);
    await app.screenshot(info.outputPath('region.png'));
  });

  await test.step('of two dumps', async () => {
    const ref = ramp(1024, Math.sin);
    const dumps = writeFiles(scratch, {
      'got.npy': npy(
        ref.map((_, at) => ref[at ^ 15]),
        [16, 64],
      ),
      'ref.npy': npy(ref, [16, 64]),
    });
    await app.drop(dumps['got.npy'], dumps['ref.npy']);
    await expect(findings).toContainText('permuted Within each block of 16 columns');
    await expect.poll(outlines).toEqual([
      [0, 0, 0.25, 1],
      [0.5, 0, 0.25, 1],
    ]);
    await app.screenshot(info.outputPath('permuted.png'));
  });
});

test('every finding of a long list can be reached, a page at a time', async ({
  launch,
  scratch,
}) => {
  const waive = ramp(130).map((_, at) => ({ kind: 'race', line: 1001 + at, reason: 'Stale.' }));
  const paths = writeProject(scratch, {
    'scale.case.yaml': `${CASE}waive: ${JSON.stringify(waive)}\n`,
  });
  const { page } = await launch({ files: [paths['scale.case.yaml']] });
  const items = page.getByRole('list', { name: 'Findings' }).getByRole('listitem');
  const [previous, next] = ['Previous page', 'Next page'].map((name) =>
    page.getByRole('button', { name }),
  );
  await expect(items).toHaveCount(100);
  await expect(previous).toBeDisabled();
  await next.click();
  await expect(page.getByText('101 to 130 of 130')).toBeVisible();
  await expect(items).toHaveCount(30);
  await expect(items.last()).toContainText('1130');
  await expect(next).toBeDisabled();
  await previous.click();
  await expect(items.first()).toContainText('1001');
});
