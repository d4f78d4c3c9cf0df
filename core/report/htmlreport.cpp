#include "report/htmlreport.h"

#include "base/errors.h"
#include "base/words.h"
#include "compute/device.h"
#include "dataset/decoding/decoder.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "report/heatpicture.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QImage>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Twice the size shown, for dense screens.
constexpr int kPictureSide = 256;
constexpr qsizetype kMaxSkipped = 1000;

QString around(const char* tag, const QString& markup, const QString& attributes = {})
{
    return u"<%1%2>%3</%1>\n"_s.arg(QLatin1StringView(tag), attributes, markup);
}

QString text(const char* tag, const QString& content, const QString& attributes = {})
{
    return content.isEmpty() ? QString() : around(tag, content.toHtmlEscaped(), attributes);
}

QString each(const char* tag, const QStringList& contents)
{
    QString markup;
    for (const QString& content : contents) {
        markup += around(tag, content.toHtmlEscaped());
    }
    return markup;
}

QString attribute(const char* name, const QString& value)
{
    return u" %1=\"%2\""_s.arg(QLatin1StringView(name), value.toHtmlEscaped());
}

QString dataUrl(const char* type, const QByteArray& bytes)
{
    return u"data:%1;base64,%2"_s.arg(QLatin1StringView(type), QLatin1StringView(bytes.toBase64()));
}

QString picture(const QString& url, const QString& description)
{
    return u"<img%1%2>"_s.arg(attribute("src", url), attribute("alt", description));
}

QString thumbnail(const Report::Tile& tile, const Rendering& rendering)
{
    const auto decoded = decodeFile(tile.path, kPictureSide, rendering);
    if (!decoded) {
        return text("div", u"No longer readable"_s, attribute("class", u"gone"_s));
    }
    const QImage plain(decoded->pixels.data(), decoded->width, decoded->height,
                       qsizetype{3} * decoded->width, QImage::Format_RGB888);
    const QImage image = tile.map.empty() ? plain : withHeatMap(plain, tile.map);
    // A small image is shown enlarged, where JPEG's blocks would pass for its own.
    const bool small = std::max(image.width(), image.height()) <= kPictureSide / 2;
    QBuffer buffer;
    image.save(&buffer, small ? "PNG" : "JPEG", small ? -1 : 85);
    return picture(dataUrl(small ? "image/png" : "image/jpeg", buffer.data()), tile.name);
}

QString markupOf(const Report::Gallery& gallery, const Rendering& rendering, const Job& job)
{
    std::vector<QString> tiles(gallery.tiles.size());
    inParallel(gallery.tiles.size(), [&](std::int64_t i) {
        if (const Report::Tile& tile = gallery.tiles[i]; !job.stop.stop_requested()) {
            tiles[i] = around("figure", thumbnail(tile, rendering) +
                                            around("figcaption", text("b", tile.caption) +
                                                                     text("bdi", tile.name)));
        }
    });
    return around("section",
                  text("h2", gallery.title) + text("p", gallery.text) +
                      around("div", QStringList(tiles.begin(), tiles.end()).join(QString()),
                             attribute("class", u"tiles"_s)));
}

QString markupOf(const QStringList& header, const QList<QStringList>& rows)
{
    QString markup = around("tr", each("th", header));
    for (const QStringList& row : rows) {
        markup += around("tr", each("td", row));
    }
    return around("table", markup);
}

QString markupOf(const QList<Report::Table>& tables)
{
    QString markup;
    for (const Report::Table& table : tables) {
        markup += around("section", text("h2", table.title) + markupOf(table.header, table.rows));
    }
    return markup;
}

QString markupOf(const QList<Figure>& figures)
{
    QString markup;
    for (const Figure& figure : figures) {
        markup += around("figure", picture(dataUrl("image/svg+xml", figure.svg), figure.title) +
                                       text("figcaption", figure.help));
    }
    return markup;
}

QString skippedMarkup(const QMap<QString, QString>& skipped)
{
    if (skipped.isEmpty()) {
        return text("p", u"None: every image file could be read."_s);
    }
    QList<QStringList> rows;
    for (const QString& name : skipped.keys().mid(0, kMaxSkipped)) {
        rows << QStringList{name, skipped[name]};
    }
    return text("p", u"%1 could not be read, and had no part in the answer.%2"_s.arg(
                         countText(skipped.size(), u"file"_s),
                         rows.size() < skipped.size()
                             ? u" These are the first %1."_s.arg(countText(rows.size()))
                             : QString())) +
           markupOf({u"File"_s, u"Reason"_s}, rows);
}

QString markupOf(const Repeat& repeat)
{
    const QString link = text("a", repeat.listName,
                              attribute("download", repeat.listName) +
                                  attribute("href", dataUrl("text/csv", repeat.list)));
    return (link.isEmpty() ? QString()
                           : around("p", u"Save %1 from this page, then run this beside it:"_s.arg(
                                             link.trimmed()))) +
           around("pre", text("code", repeat.command).trimmed()) + each("p", repeat.remarks);
}

} // namespace

Result<> writeReport(const QString& file, const Report& report, const Job& job)
{
    job.report({u"Writing the report"_s});
    const ReportSummary& summary = report.summary;
    const QString opening = text("h1", summary.question) +
                            text("p", summary.answer, attribute("class", u"answer"_s)) +
                            text("blockquote", summary.note) + each("p", summary.figures);
    QString evidence = markupOf(report.opening);
    for (const Report::Gallery& gallery : report.galleries) {
        evidence += gallery.tiles.isEmpty() ? QString() : markupOf(gallery, report.rendering, job);
    }
    evidence += markupOf(report.tables);
    QString facts;
    for (const auto& [name, value] : summary.facts) {
        facts += each("dt", {name}) + each("dd", {value});
    }
    if (job.stop.stop_requested()) {
        return stopped();
    }
    TRY_ASSIGN(const QByteArray& page, readFile(u":/report.html"_s, 1 << 20));
    return writeFile(file, QString::fromUtf8(page)
                               .arg(summary.title.toHtmlEscaped(), opening, evidence,
                                    markupOf(report.figures), each("li", summary.limits),
                                    skippedMarkup(report.skipped), facts, markupOf(report.repeat),
                                    QCoreApplication::applicationVersion())
                               .toUtf8());
}

Result<> writeFigures(const QString& folder, const QList<Figure>& figures)
{
    for (const Figure& figure : figures) {
        for (const auto& [ending, bytes] :
             {std::pair{u".png"_s, figure.png}, {u".svg"_s, figure.svg}, {u".csv"_s, figure.csv}}) {
            TRY(writeFile(joinPath(folder, figure.name + ending), bytes));
        }
    }
    return {};
}

} // namespace kindred
