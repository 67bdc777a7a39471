project('conn', 'c')
test('good', executable('good', 'conn.c'))
test('bad', executable('bad', 'conn.c', c_args: '-DFORGET'))
