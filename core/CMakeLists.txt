# Position-independent code otherwise forbids inlining any function that is not declared inline.
add_compile_options(-fno-semantic-interposition)
add_subfolders()
