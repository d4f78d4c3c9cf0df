#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <utility>

namespace kindred {

/// Why something did not happen. `message` is a whole UTF-8 sentence for the user.
struct Error {
    enum class Kind : std::uint8_t {
        Failed,    ///< The request was sound but could not be met.
        Usage,     ///< The request itself is wrong.
        Stopped,   ///< The user asked to stop.
        Alarm,     ///< The work is done, and found what the caller wants to fail on.
        Unchecked, ///< The work is done, but the check that the caller relies on could not be made.
        Damaged,   ///< A file of the user's is damaged, and a backup may mend it.
    };
    Kind kind = Kind::Failed;
    std::string message;
};

template <typename T = void>
using Result = std::expected<T, Error>;

inline std::unexpected<Error> failure(std::string message)
{
    return std::unexpected(Error{Error::Kind::Failed, std::move(message)});
}

inline std::unexpected<Error> usageError(std::string message)
{
    return std::unexpected(Error{Error::Kind::Usage, std::move(message)});
}

inline std::unexpected<Error> stopped()
{
    return std::unexpected(Error{Error::Kind::Stopped, "Stopped."});
}

/// Hands a failed result's error on to a caller that returns another type.
template <typename T>
std::unexpected<Error> passOn(const Result<T>& result)
{
    return std::unexpected(result.error());
}

} // namespace kindred
