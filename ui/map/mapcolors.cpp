#include "ui/map/mapcolors.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kRampSteps = 11;
constexpr std::size_t kMaxSigns = 1000;

QColor mixed(const QColor& from, const QColor& to, float part)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), part),
                            std::lerp(from.greenF(), to.greenF(), part),
                            std::lerp(from.blueF(), to.blueF(), part));
}

QColor faint(const QPalette& palette)
{
    return mixed(palette.base().color(), palette.text().color(), 0.22F);
}

/// Its contrast with the background rises all the way, so the order shows without hue.
void addRamp(const QStringList& names, const QPalette& palette, MapColors& colors)
{
    const QColor first = mixed(faint(palette), seriesColor(1, palette), 0.3F);
    const QColor last = mixed(seriesColor(0, palette), palette.text().color(), 0.3F);
    for (qsizetype i = 0; i < names.size(); ++i) {
        colors.shades << MapColors::Shade{
            mixed(first, last, static_cast<float>(i) / static_cast<float>(names.size() - 1)),
            names[i]};
    }
}

void paint(const Catalog& catalog, const ItemId item, qsizetype shade, MapColors& colors)
{
    if (const qsizetype row = catalog.rowOf.value(item);
        row >= 0 && row < std::ssize(colors.shadeOf)) {
        colors.shadeOf[row] = static_cast<std::uint8_t>(shade);
    }
}

void byScore(const Runs& runs, const Catalog& catalog, const QPalette& palette, MapColors& colors)
{
    if (runs.shown() == nullptr) {
        colors.shades[0].name = tr("no scores yet");
        return;
    }
    QStringList names(kRampSteps);
    names.first() = tr("score 0");
    names[kRampSteps / 2] = u"0.5"_s;
    names.last() = u"1"_s;
    addRamp(names, palette, colors);
    for (qsizetype row = 0; row < std::ssize(colors.shadeOf); ++row) {
        if (const Rank rank = runs.rankOf(catalog.itemAt(Row(row))); rank >= 0) {
            colors.shadeOf[row] = 1 + qRound(runs.scoreAt(rank) * (kRampSteps - 1));
        }
    }
}

void byLabel(const TaskSession& session, const Catalog& catalog, const QPalette& palette,
             MapColors& colors)
{
    const Task task = session.task();
    colors.shades = {{faint(palette), tr("unlabeled")},
                     {seriesColor(0, palette), task == Task::Drift ? tr("reference") : QString()},
                     {seriesColor(1, palette), u"× "_s + sideName(task, Label::Negative)},
                     {seriesColor(2, palette), u"○ "_s + sideName(task, Label::Positive)}};
    for (const ItemId item : session.book().reference()) {
        paint(catalog, item, 1, colors);
    }
    for (const auto& [item, label] : session.book().labels().asKeyValueRange()) {
        if (isAnswer(label) &&
            catalog.rowOf.value(item, Row(INT_MAX)) < std::ssize(colors.shadeOf)) {
            paint(catalog, item, label == Label::Positive ? 3 : 2, colors);
            colors.signs.emplace_back(catalog.rowOf.value(item), label);
        }
    }
    if (colors.signs.size() > kMaxSigns) {
        colors.signs.clear();
    }
}

void byRound(const Runs& runs, const Catalog& catalog, const QPalette& palette, MapColors& colors)
{
    if (!runs.hasRounds()) {
        colors.shades[0].name = tr("no rounds: press Run to record them");
        return;
    }
    const Run& run = *runs.shown();
    const auto& rounds = run.history.rounds();
    QStringList names(rounds.size());
    names.first() =
        tr("%1 from %2 0").arg(sideName(run.settings.task, Label::Positive), stepNoun(run));
    names.last() = tr("from ") + countText(rounds.last().step);
    colors.shades[0].name = tr("never");
    addRamp(names, palette, colors);
    for (qsizetype round = 0; round < rounds.size(); ++round) {
        for (const ImageIndex image : run.history.added(round, Label::Positive)) {
            paint(catalog, run.images[image].item, 1 + round, colors);
        }
    }
}

void byFolder(const Catalog& catalog, MapColors& colors)
{
    static constexpr std::array<QRgb, 10> kHues{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9,
                                                0xD55E00, 0x7B4EA3, 0xA3A325, 0x8C564B, 0x5F7480};
    QHash<QStringView, QList<qsizetype>> rowsIn;
    for (qsizetype row = 0; row < std::ssize(colors.shadeOf); ++row) {
        rowsIn[catalog.itemAt(Row(row)).folder()] << row;
    }
    QList<QStringView> folders = rowsIn.keys();
    std::ranges::sort(folders, {}, [&](QStringView folder) {
        return std::pair(-rowsIn.value(folder).size(), folder);
    });
    colors.layered = false;
    colors.shades[0].name = folders.size() > std::ssize(kHues) ? tr("other folders") : QString();
    for (qsizetype i = 0; i < std::min(folders.size(), qsizetype{kHues.size()}); ++i) {
        colors.shades << MapColors::Shade{kHues.at(i), fileNameOf(folders[i]).toString()};
        for (const qsizetype row : rowsIn.value(folders[i])) {
            colors.shadeOf[row] = static_cast<std::uint8_t>(i + 1);
        }
    }
}

} // namespace

MapColors mapColors(ColorBy by, const TaskSession& session, const QPalette& palette)
{
    const Catalog& catalog = *session.project().explorer().catalog();
    MapColors colors{{{faint(palette)}},
                     std::vector<std::uint8_t>(session.project().explorer().map().rows)};
    switch (by) {
    case ColorBy::Score:
        byScore(session.runs(), catalog, palette, colors);
        break;
    case ColorBy::Label:
        byLabel(session, catalog, palette, colors);
        break;
    case ColorBy::Round:
        byRound(session.runs(), catalog, palette, colors);
        break;
    case ColorBy::Folder:
        byFolder(catalog, colors);
        break;
    }
    return colors;
}

} // namespace kindred
