#pragma once

#include <QString>

#include <cstdint>
#include <functional>
#include <stop_token>

namespace kindred {

/// How far a piece of work has got.
struct Progress {
    enum class Unit : std::uint8_t { Steps, Images, Bytes };

    QString stage;
    qint64 done = 0;
    /// 0 while it is unknown.
    qint64 total = 0;
    Unit unit = Unit::Steps;
    double perSecond = 0;

    /// "Embedding 4,210 / 27,000, 38 images/s, 10 min left".
    QString text() const;
};

/// What long work gets from whoever runs it. `report` may be called from any thread, and often.
struct Job {
    std::stop_token stop;
    std::function<void(const Progress&)> report = [](const Progress&) {};
    /// Takes a sentence that a person should read now, and not only once the work is done.
    std::function<void(const QString&)> tell = [](const QString&) {};
};

} // namespace kindred
