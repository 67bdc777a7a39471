#include "expect.h"
#include "widget.h"

struct Panel : Widget { Widget title; short rows; };

INLINED void inlined_check(int value) {
    USE(value); // variable=local type=Widget field=Widget::colour
}

APART void on_stack() {
    Widget local;
    escape(&local);
    inlined_check(local.colour); // INLINED CALL
    escape(&local);
}

APART void on_heap() {
    Panel *fresh = new Panel; // ORIGIN
    escape(fresh);
    USE(fresh->title.border); // variable=fresh type=Panel path=title.border field=Widget::border
    USE(fresh->shade); // path=shade field=Widget::shade
    Widget *slider = make_slider(); // ORIGIN
    escape(slider);
    USE(((int *)slider)[5]); // type=Slider field=Slider::high
    Secret *secret = static_cast<Secret *>(malloc(secret_size())); // ORIGIN
    escape(secret);
    USE(secret_code(secret)); // variable=secret field=Secret::code
}

int main() {
    on_stack();
    on_heap();
}
