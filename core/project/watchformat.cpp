#include "project/watchformat.h"

#include <QDataStream>
#include <QIODevice>

#include <ranges>

#include "dataset/contenthash.h"

namespace kindred {
namespace {

// Each type's fields, in their stored order. A change here is a new project format.

auto fieldsOf(ChangeState::Bet& bet)
{
    return std::tie(bet.evidence, bet.cusum, bet.began);
}
auto fieldsOf(ChangeState::Tested& tested)
{
    return std::tie(tested.image, tested.measure, tested.bin);
}
auto fieldsOf(ChangeState::Alarm& alarm)
{
    return std::tie(alarm.outlying, alarm.began, alarm.bet, alarm.margin);
}
auto fieldsOf(ChangeState& test)
{
    return std::tie(test.counts, test.bets, test.recent, test.outlying, test.alarm);
}
auto fieldsOf(FolderTrail& trail)
{
    return std::tie(trail.last, trail.key, trail.group, trail.groupSize, trail.picture,
                    trail.repeats);
}
auto fieldsOf(AcceptedChange& change)
{
    return std::tie(change.features.rows, change.features.cols, change.features.values,
                    change.heats, change.groups);
}
auto fieldsOf(WatchState& state)
{
    return std::tie(state.settings.imagesPerFalseAlarm, state.settings.silence, state.test,
                    state.images, state.flagged, state.skipped, state.lastArrival, state.silent,
                    state.frozen, state.accepted);
}

/// Reads or writes, as its device does. So the two can never disagree.
class FieldStream {
public:
    FieldStream(QByteArray& bytes, QIODevice::OpenMode mode) : m_stream(&bytes, mode)
    {
        m_stream.setVersion(QDataStream::Qt_6_0);
    }

    bool isSound() const { return m_stream.status() == QDataStream::Ok; }

    template <typename T>
    void pass(T& value)
    {
        if constexpr (requires { fieldsOf(value); }) {
            std::apply([this](auto&... fields) { (this->pass(fields), ...); }, fieldsOf(value));
        } else if constexpr (requires { value.has_value(); }) {
            if (passed(value.has_value())) {
                pass(value ? *value : value.emplace());
            }
        } else if constexpr (requires { value.resize(0); }) {
            value.resize(passed(static_cast<qint32>(value.size())));
            std::ranges::for_each(value, [this](auto& element) { this->pass(element); });
        } else if constexpr (std::is_same_v<T, std::int64_t>) {
            value = passed(qint64{value});
        } else {
            value = passed(value);
        }
    }

private:
    template <typename T>
    T passed(T value)
    {
        if (m_stream.device()->isWritable()) {
            m_stream << value;
        } else {
            m_stream >> value;
        }
        return value;
    }

    QDataStream m_stream;
};

QByteArray sealOf(QByteArrayView fields)
{
    return contentHash(fields).toByteArray();
}

template <typename T>
QByteArray encodeFields(T value)
{
    QByteArray bytes;
    FieldStream(bytes, QIODevice::WriteOnly).pass(value);
    return sealOf(bytes) + bytes;
}

template <typename T>
bool decodeFields(const QByteArray& sealed, T& value)
{
    QByteArray bytes = sealed.mid(ContentHash::kSize);
    if (!sealed.startsWith(sealOf(bytes))) {
        return false;
    }
    FieldStream stream(bytes, QIODevice::ReadOnly);
    stream.pass(value);
    return stream.isSound();
}

} // namespace

QByteArray encodeWatchPart(const WatchState& state)
{
    return encodeFields(state);
}

QByteArray encodeWatchPart(const FolderTrail& trail)
{
    return encodeFields(trail);
}

QByteArray encodeWatchPart(const AcceptedChange& change)
{
    return encodeFields(change);
}

bool decodeWatchPart(const QByteArray& bytes, WatchState& state)
{
    return decodeFields(bytes, state);
}

bool decodeWatchPart(const QByteArray& bytes, FolderTrail& trail)
{
    return decodeFields(bytes, trail);
}

bool decodeWatchPart(const QByteArray& bytes, AcceptedChange& change)
{
    const Matrix& features = change.features;
    return decodeFields(bytes, change) &&
           features.rows * features.cols == std::ssize(features.values) &&
           features.rows == std::ssize(change.groups);
}

} // namespace kindred
