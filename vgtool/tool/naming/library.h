/* The names and paths by which the tool and the describer tell libraries from the user's code.

   There are two questions, and a library may get different answers to them:

   - Did the system provide it? Such frames are left out of a fingerprint, and are passed over where a report shows the
     user's line. Any library in /usr/lib counts.
   - Is it a part of the language? Its variables and private members mean nothing to a user, so the describer names
     memory from the code around it. A library in /usr/lib does not count, since its structs are worth naming.

   Each list is of prefixes. Stored fingerprints depend on all of them, so a change needs a new version of those.
   finding/fingerprint_v1.c has its own frozen copy for that reason. */
#ifndef UNDEFGRIND_NAMING_LIBRARY_H
#define UNDEFGRIND_NAMING_LIBRARY_H

/* ---- Both questions ---- */

#define PRELOAD_FILE "vgpreload_"
#define RUNTIME_FILES PRELOAD_FILE, "libc.so", "libstdc++.so", "libc++.so", "libc++abi.so", "ld-linux"
#define STANDARD_NAMESPACES "std::", "__gnu_cxx::"

/* ---- What the system provides ---- */

#define SYSTEM_LIBRARY_FOLDERS "/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"
#define SYSTEM_HEADER_FOLDERS "/usr/include", "/usr/lib/"
#define STANDARD_HEADER_FOLDER "/include/c++/" /* anywhere in a path */

/* ---- What is a part of the language ---- */

#define LANGUAGE_FILES RUNTIME_FILES, "libm.so", "libgcc_s.so", "undefgrind-"
#define LANGUAGE_NAMESPACES STANDARD_NAMESPACES, "Eigen::" /* whose matrices stand for arrays */
#define LANGUAGE_NAMESPACES_IN_RUST "std::", "core::", "alloc::", "hashbrown::", "__rustc::"

#endif
