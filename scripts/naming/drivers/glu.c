/* Cuts a star that crosses itself, and a square in it, into triangles with GLU's tessellator. */
#include <stdio.h>

#include <GL/glu.h>

static GLdouble corners[][3] = {{0, 9}, {5, -8}, {-9, 3}, {9, 3}, {-5, -8}, {-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

static void begin(GLenum kind) {
    printf("begin %u\n", kind);
}

static void show(const GLdouble *corner) {
    printf("%.0f %.0f\n", corner[0], corner[1]);
}

static void combine(GLdouble place[3], void *around[4], GLfloat weights[4], void **made) {
    *made = around[weights[1] > weights[0] && place[0] > 0];
}

static void add_contour(GLUtesselator *tessellator, int first, int end) {
    gluTessBeginContour(tessellator);
    for (int i = first; i < end; i++)
        gluTessVertex(tessellator, corners[i], corners[i]);
    gluTessEndContour(tessellator);
}

int main(void) {
    GLUtesselator *tessellator = gluNewTess();
    gluTessCallback(tessellator, GLU_TESS_BEGIN, (_GLUfuncptr)begin);
    gluTessCallback(tessellator, GLU_TESS_VERTEX, (_GLUfuncptr)show);
    gluTessCallback(tessellator, GLU_TESS_COMBINE, (_GLUfuncptr)combine);
    for (int only_outline = 0; only_outline < 2; only_outline++) {
        gluTessBeginPolygon(tessellator, NULL);
        add_contour(tessellator, 0, 5);
        add_contour(tessellator, 5, 9);
        gluTessEndPolygon(tessellator);
        gluTessProperty(tessellator, GLU_TESS_BOUNDARY_ONLY, GL_TRUE);
    }
    gluDeleteTess(tessellator);
    return 0;
}
