#include "dataset/decoding/vips.h"

#include <QColorSpace>
#include <QLoggingCategory>

namespace kindred {

using vips::VImage;

std::shared_mutex& startedVips()
{
    static std::shared_mutex errorBuffer;
    static std::once_flag once;
    std::call_once(once, [] {
        // Failures come back as reasons, so the libraries' own warnings would only clutter a
        // terminal.
        g_log_set_handler(
            "VIPS", G_LOG_LEVEL_WARNING,
            [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {}, nullptr);
        QLoggingCategory::setFilterRules(QStringLiteral("qt.gui.icc=false"));
        if (vips_init("kindred") != 0) {
            vips_error_exit(nullptr);
        }
        // Some other loaders start programs, or read the files that a file names.
        vips_operation_block_set("VipsForeignLoad", TRUE);
        for (const std::string format :
             {"Jpeg", "Png", "Tiff", "Webp", "Nsgif", "Heif", "Jxl", "Jp2k", "Ppm"}) {
            vips_operation_block_set(("VipsForeignLoad" + format).c_str(), FALSE);
        }
        // Callers already decode one image on each core, and never the same one twice.
        vips_concurrency_set(1);
        vips_cache_set_max(0);
    });
    return errorBuffer;
}

VImage withInterpretation(const VImage& image, VipsInterpretation interpretation)
{
    return image.copy(VImage::option()->set("interpretation", interpretation));
}

VImage withMetadataOf(const VImage& header, const VImage& image)
{
    const VImage own = image.copy();
    for (const char* name : {VIPS_META_ORIENTATION, VIPS_META_ICC_NAME}) {
        if (GValue value = G_VALUE_INIT;
            header.get_typeof(name) != 0 && vips_image_get(header.get_image(), name, &value) == 0) {
            vips_image_set(own.get_image(), name, &value);
            g_value_unset(&value);
        }
    }
    return own;
}

VImage withoutProfile(const VImage& image)
{
    VImage own = image.copy();
    own.remove(VIPS_META_ICC_NAME);
    return own;
}

bool hasOtherProfile(const VImage& image)
{
    if (image.get_typeof(VIPS_META_ICC_NAME) == 0) {
        return false;
    }
    std::size_t size = 0;
    const auto* profile = static_cast<const char*>(image.get_blob(VIPS_META_ICC_NAME, &size));
    return QColorSpace::fromIccProfile({profile, static_cast<qsizetype>(size)}) !=
           QColorSpace::SRgb;
}

} // namespace kindred
