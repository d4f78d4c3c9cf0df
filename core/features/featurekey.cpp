#include "features/featurekey.h"

#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace kindred {

QString FeatureKey::text() const
{
    return u"%1-%2-pixels%3%4%5"_s.arg(
        model, precision, QString::number(decoder),
        normalization.isEmpty() ? QString() : u"-norm"_s + normalization, preparation);
}

FeatureKey FeatureKey::parse(const QString& text)
{
    static const QRegularExpression form(
        uR"(^(.*?)-(\w*)-pixels(\d+)(?:-norm([0-9a-f]+))?(.*)$)"_s);
    const auto parts = form.match(text);
    return {parts.captured(1), parts.captured(2), parts.captured(3).toInt(), parts.captured(4),
            parts.captured(5)};
}

} // namespace kindred
