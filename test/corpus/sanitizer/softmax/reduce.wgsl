const GROUP = 32u;
const TEAM = 8u;
const TEAMS = GROUP / TEAM;

var<workgroup> lanes: array<f32, GROUP>;
var<workgroup> teams: array<f32, TEAMS>;

fn combine(a: f32, b: f32, is_max: bool) -> f32 { return select(a + b, max(a, b), is_max); }

fn reduce(value: f32, lane: u32, is_max: bool) -> f32 {
  let neutral = select(0.0, -1e30, is_max);
  lanes[lane] = max(value, -1e30);
  workgroupBarrier();
  if (lane % TEAM == 0u) {
    var own = neutral;
    for (var i = 0u; i < TEAM; i++) { own = combine(own, lanes[lane + i], is_max); }
    teams[lane / TEAM] = own;
  }
  workgroupBarrier();
  lanes[lane] = select(neutral, teams[lane], lane < TEAMS);
  workgroupBarrier();
  var all = neutral;
  for (var i = 0u; i < TEAM; i++) { all = combine(all, lanes[i], is_max); }
  workgroupBarrier(); // the next call writes lanes
  return all;
}
