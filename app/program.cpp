#include "program.h"

#include "base/errors.h"
#include "compute/device.h"
#include "console.h"
#include "platform/process.h"

#include <QCoreApplication>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

int runProgram(const std::function<Result<>()>& work)
{
    QCoreApplication::setOrganizationName(u"kindred"_s);
    QCoreApplication::setApplicationName(u"kindred"_s);
    QCoreApplication::setApplicationVersion(QStringLiteral(KINDRED_VERSION));
    shareCores();
    explainLostFiles();
    Result<> result;
    try {
        result = work();
    } catch (const std::bad_alloc&) {
        result = failure("There is not enough memory to go on. What is embedded is kept.");
    }
    if (const auto printed = checkPrinted(); !printed) {
        result = printed;
    }
    if (result) {
        return 0;
    }
    printNote(u"kindred: "_s + messageOf(result.error()));
    switch (result.error().kind) {
    case Error::Kind::Damaged:
        printNote(u"If it has a backup, kindred restore PROJECT brings its labels back."_s);
        return 1;
    case Error::Kind::Usage:
        return 2;
    case Error::Kind::Alarm:
        return 3;
    case Error::Kind::Unchecked:
        return 4;
    default:
        return 1;
    }
}

void drawOffScreen()
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
}

} // namespace kindred
