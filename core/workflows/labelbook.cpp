#include "workflows/labelbook.h"

#include "base/locations.h"
#include "workflows/reference.h"

namespace kindred {

LabelBook::LabelBook(const Pool& pool, const FileHashes& hashes) : m_pool(&pool), m_hashes(&hashes)
{
}

Result<> LabelBook::load(const Project& project, Question question)
{
    return project.labels(question).transform([&](const Marks& marks) {
        m_project = project;
        m_question = question;
        m_marks = marks;
        m_labels = labelsOf(marks);
        m_referenceFolders =
            question == Question::Drift ? kindred::referenceFolders(project) : QStringList();
    });
}

Result<> LabelBook::set(const Marks& changes)
{
    if (!m_project) {
        return failure("Open a folder to search first.");
    }
    // Looking at many files would hold up the window, and the next run fills in their hashes.
    const bool few = changes.size() <= 100;
    QList<LabelChange> rows;
    for (const auto& [path, mark] : changes.asKeyValueRange()) {
        rows << LabelChange{path, mark,
                            few ? m_hashes->find(path, FileHashes::Stamp::of(path)) : QByteArray()};
    }
    return m_project->setLabels(m_question, rows).transform([&] {
        for (const LabelChange& row : std::as_const(rows)) {
            if (row.mark.label == Label::None) {
                m_marks.remove(row.path);
                m_labels.remove(row.path);
            } else {
                m_marks.insert(row.path, row.mark);
                m_labels.insert(row.path, row.mark.label);
            }
        }
        Q_EMIT changed(std::ranges::any_of(
            changes, [](const Mark& mark) { return mark.origin != Origin::Audit; }));
    });
}

Label LabelBook::labelOf(const QString& path) const
{
    return labelIn(m_labels, m_referenceFolders, path);
}

QStringList LabelBook::reference() const
{
    return referenceIn(m_labels, m_referenceFolders, m_pool->images());
}

Result<> LabelBook::setReferenceFolder(const QString& folder, bool isReference)
{
    QStringList folders = m_referenceFolders;
    folders.removeAll(folder);
    if (isReference) {
        folders << folder;
    }
    return setReferenceFolders(*m_project, folders).transform([&] {
        m_referenceFolders = folders;
        Q_EMIT changed();
    });
}

} // namespace kindred
