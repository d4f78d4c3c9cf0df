#include "dataset/decoding/jpeg.h"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <functional>
#include <memory>
#include <numeric>

#include <jpeglib.h>

#include <jerror.h>

namespace kindred {
namespace {

/// After these warnings libjpeg makes pixels up. Its others are about stray bytes and odd headers,
/// which cameras write in sound files.
constexpr std::array kLostData{JWRN_HIT_MARKER, JWRN_JPEG_EOF, JWRN_HUFF_BAD_CODE,
                               JWRN_ARITH_BAD_CODE, JWRN_MUST_RESYNC};

// NOLINTBEGIN(modernize-avoid-setjmp-longjmp,cert-err52-cpp): libjpeg knows no other way out.

/// Calls `read` once the header has been read. A failure jumps out of it, so it must hold nothing
/// that has a destructor.
template <typename Read>
Result<> readJpeg(QByteArrayView file, const Read& read)
{
    std::jmp_buf failed;
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &failed;
    errors.error_exit = [](j_common_ptr common) {
        std::longjmp(*static_cast<std::jmp_buf*>(common->client_data), 1);
    };
    errors.emit_message = [](j_common_ptr common, int) {
        if (std::ranges::contains(kLostData, common->err->msg_code)) {
            common->err->error_exit(common);
        }
    };
    const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
        &jpeg, jpeg_destroy_decompress);
    if (setjmp(failed) != 0) {
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors.format_message(reinterpret_cast<j_common_ptr>(&jpeg), message.data());
        return failure(message.data());
    }
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_read_header(&jpeg, TRUE);
    read(jpeg);
    return {};
}

// NOLINTEND(modernize-avoid-setjmp-longjmp,cert-err52-cpp)

} // namespace

Result<JpegPixels> decodeJpeg(QByteArrayView file, int shrink)
{
    JpegPixels pixels;
    const auto read = readJpeg(file, [&](jpeg_decompress_struct& jpeg) {
        jpeg.scale_denom = shrink;
        jpeg_start_decompress(&jpeg);
        // libjpeg rounds the size up, and fills that last row and column from too few pixels.
        pixels.width = std::max(1, static_cast<int>(jpeg.image_width) / shrink);
        pixels.height = std::max(1, static_cast<int>(jpeg.image_height) / shrink);
        pixels.bands = jpeg.output_components;
        const std::size_t row = static_cast<std::size_t>(pixels.width) * pixels.bands;
        pixels.samples.resize(row * jpeg.output_height + pixels.bands);
        while (jpeg.output_scanline < jpeg.output_height) {
            JSAMPROW start = &pixels.samples[row * jpeg.output_scanline];
            jpeg_read_scanlines(&jpeg, &start, 1);
        }
        pixels.samples.resize(row * pixels.height);
    });
    if (pixels.bands == 4) {
        // These files store the absence of ink.
        std::ranges::transform(pixels.samples, pixels.samples.begin(), std::bit_not());
    }
    return read.transform([&] { return std::move(pixels); });
}

double quantizationStep(QByteArrayView file)
{
    double sum = 0;
    const auto read = readJpeg(file, [&](const jpeg_decompress_struct& jpeg) {
        if (const JQUANT_TBL* table = jpeg.quant_tbl_ptrs[0]) {
            sum = std::reduce(std::begin(table->quantval), std::end(table->quantval), 0.0);
        }
    });
    return read ? sum / DCTSIZE2 : 0;
}

} // namespace kindred
