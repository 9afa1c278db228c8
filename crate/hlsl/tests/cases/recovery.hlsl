float first() {
    float x = 1 //~ expected `;`
    float y = (x + ; //~ expected an expression
    return 1.0q; //~ is not a number
}
void second(float &x) {} //~ no pointers or references
technique Old { pass P0 { PixelShader = compile ps_2_0 first(); } }
