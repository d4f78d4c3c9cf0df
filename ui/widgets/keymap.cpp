#include "ui/widgets/keymap.h"

#include <QRegularExpression>
#include <QSettings>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString settingOf(const QKeySequence& usual)
{
    // A key's name may hold a slash.
    return u"keys/"_s + QString::number(usual[0].toCombined(), 16);
}

} // namespace

QKeySequence keyFor(const QKeySequence& usual)
{
    return usual.isEmpty()
               ? usual
               : QKeySequence(QSettings().value(settingOf(usual), usual.toString()).toString());
}

void changeKey(const QKeySequence& usual, const QKeySequence& key)
{
    QSettings().setValue(settingOf(usual), key.toString());
}

void resetKeys()
{
    QSettings().remove(u"keys"_s);
}

QString withKeys(const QString& text)
{
    static const QRegularExpression braces(
        uR"(\{((?:Ctrl\+|Shift\+)*(?:[A-Z0-9/?]|F\d|Space|Return))\})"_s);
    QString result;
    qsizetype done = 0;
    for (const auto& match : braces.globalMatch(text)) {
        result += text.sliced(done, match.capturedStart() - done) +
                  keyFor(match.captured(1)).toString(QKeySequence::NativeText);
        done = match.capturedEnd();
    }
    return result + text.sliced(done);
}

} // namespace kindred
