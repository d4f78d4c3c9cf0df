#pragma once

#include "compute/result.h"
#include "dataset/contenthash.h"
#include "dataset/preparation.h"

#include <QByteArray>
#include <QSize>
#include <QString>

#include <cstdint>
#include <memory>

namespace kindred {

/// It is part of keys in the cache. Raise it when any file comes to give other pixels or another
/// time.
constexpr int kDecoderVersion = 3;

enum class Shrink : std::uint8_t {
    KeepShape, ///< For people to look at.
    EachSide, ///< For an encoder, which squashes the image anyway. It may come out a third smaller.
};

/// An image as a file holds it, or would hold it if it were no frame or page.
struct ImageFile {
    /// They last only as long as this does.
    QByteArray bytes;
    /// A fragment's hash comes from its whole file and its place there. So labels and features
    /// outlast another FFmpeg, whose pixels may differ.
    ContentHash ofFragment{};
    std::shared_ptr<const void> owner{};

    ContentHash hash() const { return ofFragment.isEmpty() ? contentHash(bytes) : ofFragment; }
};

/// `path` may end in a `Fragment`. The error is a short reason without the file's name.
Result<ImageFile> readImageFile(const QString& path);

/// A frame or a page as a JPEG or TIFF file of its own. The error is as above.
Result<QByteArray> fragmentAsFile(const QString& path);

struct Decoded : RgbImage {
    /// Whether the value range had a part in it.
    bool usedRange = false;
    /// The width over the height of the upright picture in the file.
    double aspect = 1;
};

/// The one decoder. Gives upright sRGB with no side longer than `longest`; smaller images keep
/// their size. Transparent parts lie on mid-grey, where both black and white drawings show. The
/// error is a short reason without the file's name. Safe on any thread.
Result<Decoded> decodeImage(const QByteArray& bytes, int longest, Shrink shrink,
                            const Rendering& rendering = {});

/// The same, from a file and for people to look at.
Result<Decoded> decodeFile(const QString& path, int longest, const Rendering& rendering);

/// Whether a regular file starts as a common kind of image does.
bool startsLikeImage(const QString& path);

/// Both go by the file's header alone, and are 0 if that cannot be read. The size is upright.
QSize readSize(const QString& path);
qint64 countPixels(const QString& path);

/// Of the `bands` that are shown, in a file that needs a value range. Empty for any other file.
std::optional<Extremes> readExtremes(const QString& path, const QList<int>& bands);

} // namespace kindred
