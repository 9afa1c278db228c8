enum class Mode { kSoft, kHard = 4, kLast = kHard };
layout(key) in Mode mode;
layout(ctype = SkRect, tracked) in uniform float4 bounds;
in fragmentProcessor? child;
@header {
    #include "host.h"
}
void main() {
    bool isInside = sk_TransformedCoords2D[0].x > bounds.x;
    isInside &&= sk_Caps.floatIs32Bits;
    @switch (mode) {
        case Mode::kLast: sk_OutColor = sk_InColor; break;
        default: sk_OutColor = child != null && isInside ? process(child, sk_InColor) : half4(0);
    }
}
