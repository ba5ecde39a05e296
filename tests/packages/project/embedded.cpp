// A user's C++ program: prints a shader that weft_add_shaders built into it, through the library.
#include <iostream>
#include <weft.h>

#include "post/blur.spv.h"

int main()
{
    weft_source source{};
    source.data = post_blur_spv;
    source.size = post_blur_spv_size;
    weft_target target{};
    target.language = WEFT_WGSL;
    weft_context *weft = weft_create(nullptr);
    weft_result result = weft_translate(weft, &source, &target);
    std::cout << (result.status == WEFT_OK ? static_cast<const char *>(result.data) : result.message);
    weft_destroy(weft);
}
