// Blurs each row twice with a box of three, in workgroup memory. The edges repeat.
override WIDTH: i32;

@group(0) @binding(0) var<storage, read> x: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> y: array<vec2f>;

var<workgroup> line: array<vec2f, WIDTH>;

fn pixel(at: i32) -> vec2f { return line[clamp(at, 0, WIDTH - 1)]; }

@compute @workgroup_size(WIDTH / 2)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) lane: u32) {
  let own = vec2i(0, 1) + 2 * i32(lane);
  let first = i32(row.x) * WIDTH;
  for (var k = 0; k < 2; k++) { line[own[k]] = x[first + own[k]]; }
  var turns = 2;
  loop {
    workgroupBarrier();
    let window = array(pixel(own.x - 1), pixel(own.x), pixel(own.y), pixel(own.y + 1));
    workgroupBarrier(); // the neighbours have their windows
    line[own.x] = (window[0] + window[1] + window[2]) / 3;
    line[own.y] = (window[1] + window[2] + window[3]) / 3;
    continuing {
      turns--;
      break if turns == 0;
    }
  }
  for (var k = 0; k < 2; k++) { y[first + own[k]] = line[own[k]]; }
}
