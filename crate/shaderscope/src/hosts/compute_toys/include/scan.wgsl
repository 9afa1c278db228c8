// The sum of `value` over this lane of the workgroup and all the lanes before it.

var<workgroup> _scan_sums: array<SCAN_TYPE, SCAN_WORKGROUP_SIZE>;

fn scan_pass(lane: u32, value: SCAN_TYPE) -> SCAN_TYPE {
    var sum = value;
    for (var reach = 1u; reach < u32(SCAN_WORKGROUP_SIZE); reach *= 2u) {
        _scan_sums[lane] = sum;
        workgroupBarrier();
        if lane >= reach {
            sum += _scan_sums[lane - reach];
        }
        workgroupBarrier();
    }
    return sum;
}
