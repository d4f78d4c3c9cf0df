#include "base/stringtable.h"

#include "base/log.h"

namespace kindred {
namespace {

/// Never destroyed: freeing its strings would only delay the program's end.
StringTable& sharedTexts()
{
    static auto* const table = new StringTable;
    return *table;
}

} // namespace

quint32 StringTable::add(const QString& text)
{
    const auto next = static_cast<quint32>(m_numbers.size());
    const auto [entry, isNew] = m_numbers.tryInsert(text, next);
    if (isNew) {
        assertThat(next / kBlockSize < m_blocks.size(), "a table of strings has room");
        auto& block = m_blocks[next / kBlockSize];
        if (!block) {
            block = std::make_unique<Block>();
        }
        // The copy shares the characters that the key points to.
        (*block)[next % kBlockSize] = text;
    }
    return entry.value();
}

quint32 StringTable::numberOf(const QString& text)
{
    const std::scoped_lock lock(m_mutex);
    return add(text);
}

std::vector<quint32> StringTable::numbersOf(const QStringList& texts)
{
    const std::scoped_lock lock(m_mutex);
    std::vector<quint32> numbers(texts.size());
    std::ranges::transform(texts, numbers.begin(),
                           [this](const QString& text) { return add(text); });
    return numbers;
}

SharedText::SharedText(const QString& text)
    : m_number(text.isEmpty() ? 0 : sharedTexts().numberOf(text))
{
}

const QString& SharedText::text() const
{
    return sharedTexts().textOf(m_number);
}

} // namespace kindred
