// glslang cannot compute these calls at compile time.
static const float2x2 SHEAR = float2x2(2, 1, 0, 3);
static const float2x2 TURNED = transpose(SHEAR);

float4 main() : SV_Target {
  const float area = determinant(TURNED);
  return TURNED[1][0] == 1 && area == 6 ? float4(0, 1, 0, 1) : float4(1, 0, 0, 1);
}
