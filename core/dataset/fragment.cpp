#include "dataset/fragment.h"

#include <QRegularExpression>
#include <QStringList>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QStringView endingOf(QStringView path)
{
    const qsizetype dot = path.lastIndexOf(u'.');
    return dot < 0 ? QStringView() : path.sliced(dot + 1);
}

} // namespace

bool hasVideoSuffix(QStringView path)
{
    static const QStringList known =
        u"3gp asf avi flv h264 m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv webm wmv"_s.split(u' ');
    return known.contains(endingOf(path), Qt::CaseInsensitive);
}

bool hasTiffSuffix(QStringView path)
{
    return path.endsWith(u".tif", Qt::CaseInsensitive) ||
           path.endsWith(u".tiff", Qt::CaseInsensitive);
}

Fragment Fragment::of(QStringView path)
{
    // Nearly every path ends in a letter, and sorting asks about millions.
    const qsizetype mark = path.isEmpty() || !path.back().isDigit() ? -1 : path.lastIndexOf(u'#');
    if (mark < 0) {
        return {path};
    }
    static const QRegularExpression form(uR"(^#(?:t=(\d{1,9}(?:\.\d+)?)|page=(\d{1,9}))$)"_s);
    const auto match = form.matchView(path.sliced(mark));
    const QStringView file = path.first(mark);
    if (match.hasCaptured(1) && hasVideoSuffix(file)) {
        return {file, Kind::Frame, std::llround(1000 * match.capturedView(1).toDouble())};
    }
    return match.hasCaptured(2) && hasTiffSuffix(file)
               ? Fragment{file, Kind::Page, match.capturedView(2).toLongLong()}
               : Fragment{path};
}

QString Fragment::suffix() const
{
    if (kind == Kind::Frame) {
        return u"#t="_s + QString::number(seconds(), 'g', 12);
    }
    return kind == Kind::Page ? u"#page="_s + QString::number(number) : QString();
}

QString Fragment::pathAsFile() const
{
    if (!exists()) {
        return file.toString();
    }
    return file.first(file.lastIndexOf(u'.')) + suffix().replace(u'#', u'-').remove(u'=') +
           (kind == Kind::Frame ? u".jpg"_s : u".tif"_s);
}

} // namespace kindred
