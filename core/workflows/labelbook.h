#pragma once

#include "project/project.h"
#include "workflows/catalog.h"
#include "workflows/pool.h"

namespace kindred {

/// The labels of the current question. A change is in the project file before it shows here.
class LabelBook : public QObject {
    Q_OBJECT

public:
    /// Both must outlive this.
    LabelBook(const Pool& pool, const FileHashes& hashes);

    Result<> load(const Project& project, Question question);
    /// Takes in what another process has changed.
    Result<> refresh();
    /// The same project is now in another file.
    void followProject(const Project& project) { m_project = project; }

    const Marks& marks() const { return m_marks; }
    const Labels& labels() const { return m_labels; }
    /// The image's own label, else `Label::Reference` if its folder makes it that.
    Label labelOf(const QString& path) const;
    /// The images that are labelled wanted, or shifted.
    QStringList picks() const { return pathsWith(m_labels, Label::Positive); }
    /// `Label::None` clears a label. The images need not be in the pool.
    Result<> set(const Marks& changes);

    /// Moves the label of each file that has gone to the one image with the same content.
    Result<> followRenames(const Catalog& catalog);

    /// Both are empty in Find.
    QStringList reference() const;
    const QStringList& referenceFolders() const { return m_referenceFolders; }
    Result<> setReferenceFolder(const QString& folder, bool isReference);

Q_SIGNALS:
    /// Not after `load`. `teaches` is false if only the audit's answers changed.
    void changed(bool teaches = true);

private:
    const Pool* m_pool;
    const FileHashes* m_hashes;
    std::optional<Project> m_project;
    Question m_question = Question::FirstConcept;
    Marks m_marks;
    Labels m_labels;
    QStringList m_referenceFolders;
};

} // namespace kindred
