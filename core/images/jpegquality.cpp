#include "images/jpegquality.h"

#include <csetjmp>
#include <cstdio>
#include <numeric>

#include <jpeglib.h>

namespace kindred {

double quantizationStep(QByteArrayView file)
{
    // NOLINTBEGIN(modernize-avoid-setjmp-longjmp,cert-err52-cpp): libjpeg knows no other way out.
    std::jmp_buf failed;
    jpeg_error_mgr errors{};
    jpeg_decompress_struct header{};
    header.err = jpeg_std_error(&errors);
    header.client_data = &failed;
    errors.output_message = [](j_common_ptr) {};
    errors.error_exit = [](j_common_ptr common) {
        std::longjmp(*static_cast<std::jmp_buf*>(common->client_data), 1);
    };
    if (setjmp(failed) != 0) {
        jpeg_destroy_decompress(&header);
        return 0;
    }
    // NOLINTEND(modernize-avoid-setjmp-longjmp,cert-err52-cpp)
    jpeg_create_decompress(&header);
    jpeg_mem_src(&header, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_read_header(&header, TRUE);
    const JQUANT_TBL* table = header.quant_tbl_ptrs[0];
    const double sum =
        table == nullptr ? 0
                         : std::reduce(std::begin(table->quantval), std::end(table->quantval), 0.0);
    jpeg_destroy_decompress(&header);
    return sum / DCTSIZE2;
}

} // namespace kindred
