#include "expect.h"
#include "widget.h"

Widget::Widget() : id(1) {}
Widget::~Widget() {}

struct Secret { long salt, code; };
APART unsigned long secret_size() { return sizeof(Secret); }
APART long secret_code(const Secret *secret) { return secret->code; }

struct Slider : Widget { int low = 0, high; };
APART Widget *make_slider() { return new Slider; }
