#pragma once

#include "base/errors.h"

#include <QTest>

#include <functional>
#include <map>
#include <memory>

namespace kindred::test {

/// The test classes of this executable by name. Its first argument chooses one.
inline std::map<QString, std::function<std::unique_ptr<QObject>()>>& suites()
{
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> known;
    return known;
}

template <typename Suite>
bool addSuite() noexcept
{
    const QString name = QString::fromLatin1(Suite::staticMetaObject.className());
    suites()[name.section(u':', -1)] = [] { return std::make_unique<Suite>(); };
    return true;
}

/// Whether `packaging/test --all` asks for the long forms of the tests.
inline bool runsLongForms()
{
    return !qEnvironmentVariableIsEmpty("KINDRED_ALL_TESTS");
}

/// Empty if all went well.
template <typename T>
QString errorOf(const Result<T>& result)
{
    return result ? QString() : messageOf(result.error());
}

/// Empty if `whole` has `part`.
inline QString lackOf(const QString& whole, const QString& part)
{
    return whole.contains(part) ? QString() : QString("no \"%1\" in: %2").arg(part, whole);
}

} // namespace kindred::test

#define KINDRED_SUITE(Suite) const bool k##Suite##Added = kindred::test::addSuite<Suite>();
#define LONG_FORM_ONLY()                                                                           \
    if (!kindred::test::runsLongForms()) {                                                         \
        QSKIP("packaging/test --all runs this.");                                                  \
    }

#define VERIFY_OK(result) QCOMPARE(kindred::test::errorOf(result), QString())
#define VERIFY_HAS(text, part) QCOMPARE(kindred::test::lackOf(text, part), QString())
#define VERIFY_FAILS(result, part) VERIFY_HAS(kindred::test::errorOf(result), part)
#define COMPARE_NEAR(actual, expected, tolerance)                                                  \
    QCOMPARE_LE(std::abs((actual) - (expected)), tolerance)
