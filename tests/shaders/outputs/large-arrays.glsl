// Arrays that are too large to spell out at each use: a table, zeros, a copy with one change, and a choice of two.
struct Row { float cells[30]; };
const int SQUARES[30] = int[](0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225, 256, 289, 324, 361,
    400, 441, 484, 529, 576, 625, 676, 729, 784, 841);
Row rows[2];
int at(int table[30], int index) { return table[index]; }
Row with(Row row, float number) { row.cells[7] = number; return row; }
void mainImage(out vec4 color, vec2 pixel) {
    int one = int(pixel.x > 0.0);
    Row empty;
    rows[one] = with(empty, 2.0);
    Row chosen;
    if (one == 1) chosen = rows[1]; else chosen = empty;
    bool ok = at(SQUARES, 29 * one) == 841 && at(SQUARES, 3 * one) == 9;
    ok = ok && chosen.cells[7 * one] == 2.0 && chosen.cells[8 * one] == 0.0 && rows[0].cells[7 * one] == 0.0;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
