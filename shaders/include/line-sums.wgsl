// Sums of LINES lines at once, to each of which every invocation of a workgroup of GROUP adds its
// own column. It takes two barriers, however many lines there are. GROUP is a multiple of FOLDS.
const FOLDS = 8u;
// Odd, so that the lines start in different banks.
const LINE_PITCH = GROUP + 1u;

var<workgroup> columns: array<f32, LINES * LINE_PITCH>;

// Every column of every line must be written before they are folded.
fn column_of(line: u32, local: u32) -> u32 { return line * LINE_PITCH + local; }

// Every invocation of the workgroup must call it, before any calls line_sum.
fn fold_lines(local: u32) {
  workgroupBarrier();
  for (var item = local; item < LINES * FOLDS; item += GROUP) {
    let at = item % LINES * LINE_PITCH + item / LINES;
    var sum = 0.0;
    for (var i = 0u; i < GROUP; i += FOLDS) { sum += columns[at + i]; }
    columns[at] = sum;
  }
  workgroupBarrier();
}

fn line_sum(line: u32) -> f32 {
  var sum = 0.0;
  for (var i = 0u; i < FOLDS; i++) { sum += columns[line * LINE_PITCH + i]; }
  return sum;
}
