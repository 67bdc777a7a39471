/* Compilers describe these classes only in the unit that has their vtable or constructor. */
struct Widget {
    Widget();
    virtual ~Widget();
    int id;
    char colour, border, shade;
};

struct Secret;
unsigned long secret_size();
long secret_code(const Secret *secret);

Widget *make_slider();
