#include "dataset/marks.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

const QStringList& originNames()
{
    static const QStringList names =
        u"browsing random import sample audit suggested unsure diverse similar map review"_s.split(
            u' ');
    return names;
}

} // namespace

QString nameOf(Origin origin)
{
    return originNames().value(std::to_underlying(origin));
}

std::optional<Origin> originNamed(const QString& name)
{
    const qsizetype index = originNames().indexOf(name.trimmed().toLower());
    return index < 0 ? std::nullopt : std::optional(static_cast<Origin>(index));
}

Labels labelsOf(const Marks& marks)
{
    Labels labels;
    for (const auto& [item, mark] : marks.asKeyValueRange()) {
        labels.insert(item, mark.label);
    }
    return labels;
}

Marks marksOf(const Labels& labels, Origin origin)
{
    Marks marks;
    for (const auto& [item, label] : labels.asKeyValueRange()) {
        marks.insert(item, {label, origin});
    }
    return marks;
}

Marks teaching(Marks marks)
{
    marks.removeIf([](Marks::iterator mark) {
        return mark->origin == Origin::Audit || mark->label == Label::Reference;
    });
    return marks;
}

Items itemsWith(const Labels& labels, Label label)
{
    Items items = labels.keys(label);
    std::ranges::sort(items);
    return items;
}

Marks withChanges(Marks marks, const Marks& changes)
{
    marks.insert(changes);
    marks.removeIf([](Marks::iterator mark) { return mark->label == Label::None; });
    return marks;
}

} // namespace kindred
