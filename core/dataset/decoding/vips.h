#pragma once

// What every use of libvips needs. Only files of this folder include it.

#include "base/errors.h"

#include <vips/vips8>

#include <mutex>
#include <shared_mutex>

namespace kindred {

/// The reason for skipping a file that its decoder has refused.
inline std::unexpected<Error> undecodable(const QString& cause)
{
    return fail("damaged or unsupported image (%1)", cause.section(u'\n', 0, 0).simplified());
}

/// Starts libvips with only the loaders of the documented formats, if that is yet to do. All
/// threads write its errors to one buffer, so whoever needs to read that holds the mutex alone.
std::shared_mutex& startedVips();

/// Calls `work`, which returns a `Result`, and turns what libvips throws into a failure.
template <typename Work>
auto withVips(const Work& work) -> decltype(work())
{
    try {
        const std::shared_lock together(startedVips());
        return work();
    } catch (const vips::VError&) {
        // The work is done again alone, so that the reason is its own.
        const std::scoped_lock alone(startedVips());
        vips_error_clear();
        try {
            return work();
        } catch (const vips::VError& error) {
            return undecodable(QString::fromUtf8(error.what()));
        }
    }
}

vips::VImage withInterpretation(const vips::VImage& image, VipsInterpretation interpretation);
/// `image`, with the orientation and the color profile of `header`.
vips::VImage withMetadataOf(const vips::VImage& header, const vips::VImage& image);
vips::VImage withoutProfile(const vips::VImage& image);
/// Most profiles only say sRGB, and converting those would cost time and add rounding.
bool hasOtherProfile(const vips::VImage& image);

} // namespace kindred
