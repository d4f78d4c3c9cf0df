#include "dataset/decoding/metadata.h"

#include "dataset/containers/container.h"
#include "dataset/decoding/decoder.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QTimeZone>

#include <exiv2/exiv2.hpp>

#include <mutex>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// The likeliest to be the moment of the exposure come first.
constexpr std::array kTimeTags{"Exif.Photo.DateTimeOriginal", "Exif.Image.DateTimeOriginal",
                               "Xmp.exif.DateTimeOriginal",   "Exif.Photo.DateTimeDigitized",
                               "Xmp.photoshop.DateCreated",   "Xmp.xmp.CreateDate",
                               "Exif.Image.DateTime"};

QString textOf(const Exiv2::Image& image, std::string_view tag)
{
    const auto among = [&](const auto& data) {
        const auto found =
            std::ranges::find_if(data, [&](const auto& datum) { return datum.key() == tag; });
        return found == data.end() ? QString()
                                   : QString::fromUtf8(found->toString().c_str()).simplified();
    };
    return tag.starts_with("Xmp") ? among(image.xmpData()) : among(image.exifData());
}

/// Cameras part the fields with any of several marks, or with none.
QDateTime parseTime(const QString& text)
{
    static const QRegularExpression form(
        uR"(^(\d{4})[-:/.]?(\d\d?)[-:/.]?(\d\d?)(?:[ T_:]?(\d\d?)[-:.]?(\d\d)(?:[-:.]?(\d\d))?)?)"_s);
    const auto match = form.match(text);
    const auto field = [&](int number) { return match.captured(number).toInt(); };
    const QDate day(field(1), field(2), field(3));
    return day.isValid() ? QDateTime(day, QTime(field(4), field(5), field(6)), QTimeZone::UTC)
                         : QDateTime();
}

Metadata metadataOf(const Exiv2::Image& image)
{
    const QString make = textOf(image, "Exif.Image.Make");
    const QString model = textOf(image, "Exif.Image.Model");
    Metadata metadata{model.startsWith(make) ? model : QString(make + u' ' + model).trimmed()};
    for (const char* tag : kTimeTags) {
        if (metadata.taken.isNull()) {
            metadata.taken = parseTime(textOf(image, tag));
        }
    }
    return metadata;
}

} // namespace

Metadata readMetadata(const QString& path)
{
    static std::once_flag once;
    std::call_once(once, [] {
        Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
        Exiv2::XmpParser::initialize();
    });
    if (const Fragment frame = Fragment::of(path); frame.kind == Fragment::Kind::Frame) {
        const auto clip = openContainer(fileOf(path));
        return {{}, clip ? (*clip)->started.addMSecs(frame.number) : QDateTime()};
    }
    // Exiv2 knows more formats than Kindred takes.
    if (countPixels(path) == 0) {
        return {};
    }
    try {
        const auto image =
            Exiv2::ImageFactory::open(std::make_unique<Exiv2::FileIo>(fileOf(path).toStdString()));
        if (!image) {
            return {};
        }
        image->readMetadata();
        return metadataOf(*image);
    } catch (const std::exception&) {
        return {};
    }
}

QDate dateOf(const QString& path, const QDateTime& taken)
{
    return taken.isValid() ? taken.date() : QFileInfo(fileOf(path)).lastModified().date();
}

} // namespace kindred
