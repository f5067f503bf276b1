// Finds where each bucket starts in the sorted list.

const THREADS = 256u;
const EACH = BUCKETS / THREADS;

var<workgroup> sums: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    var counts: array<u32, EACH>;
    var own = 0u;
    for (var index = 0u; index < EACH; index++) {
        counts[index] = atomicLoad(&buckets.counts[thread * EACH + index]);
        own += counts[index];
    }
    var sum = own;
    for (var apart = 1u; apart < THREADS; apart *= 2u) {
        sums[thread] = sum;
        workgroupBarrier();
        if thread >= apart {
            sum += sums[thread - apart];
        }
        workgroupBarrier();
    }
    var start = sum - own;
    for (var index = 0u; index < EACH; index++) {
        buckets.starts[thread * EACH + index] = start;
        start += counts[index];
    }
}
