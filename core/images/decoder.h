#pragma once

#include "compute/result.h"
#include "images/preparation.h"

#include <QByteArray>
#include <QDate>
#include <QDateTime>
#include <QString>

#include <cstdint>

namespace kindred {

enum class Shrink : std::uint8_t {
    KeepShape, ///< For people to look at.
    EachSide, ///< For an encoder, which squashes the image anyway. It may come out a third smaller.
};

/// Reads an image file's bytes. The error is a short reason without the file's name.
Result<QByteArray> readImageFile(const QString& path);

struct Decoded : RgbImage {
    /// Whether the white level had a part in it.
    bool levelled = false;
};

/// The one decoder. Gives upright sRGB with no side longer than `longest`; smaller images keep
/// their size. Transparent parts lie on mid-grey, where both black and white drawings show. The
/// error is a short reason without the file's name. `white` is as in `Preparation`. Safe on any
/// thread.
Result<Decoded> decodeImage(const QByteArray& bytes, int longest, Shrink shrink,
                            std::optional<qint64> white = {});

/// The same, from a file and for people to look at.
Result<Decoded> decodeFile(const QString& path, int longest, std::optional<qint64> white);

/// Whether a regular file starts as a common kind of image does.
bool startsLikeImage(const QString& path);

/// About the highest value in a file that needs a white level. Empty for any other.
std::optional<double> readPeak(const QString& path);

/// What an image file's header says.
struct ImageDetails {
    qint64 pixels = 0;
    /// Make and model, if EXIF names them.
    QString camera{};
    /// On the camera's own clock, given as UTC. Null without EXIF.
    QDateTime taken{};
};

/// Reads no more than the header. All is empty if that fails. Safe on any thread.
ImageDetails readDetails(const QString& path);

/// When the picture was taken if EXIF says, else when its file was changed.
QDate dateOf(const QString& path);

} // namespace kindred
