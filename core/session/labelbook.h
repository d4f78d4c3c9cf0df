#pragma once

#include "pipeline/catalog.h"
#include "project/labelmatch.h"
#include "project/reference.h"
#include "session/latestjob.h"
#include "session/pool.h"

namespace kindred {

/// The labels of the current question, or in Sort those of all classes, of which one is in focus. A
/// change is in the project file before it shows here.
class LabelBook : public QObject {
    Q_OBJECT

public:
    /// All must outlive this and its jobs.
    LabelBook(JobRunner& jobs, const Pool& pool, FileHashes& hashes);

    Result<> load(const Project& project, TaskId taskId);
    /// Takes in what another process has changed.
    Result<> refresh();
    /// The same, without a signal.
    Result<> reload() { return load(*m_project, m_taskId); }
    /// The same project is now in another file.
    void followProject(const Project& project) { m_project = project; }

    /// Empty outside Sort.
    const SortLabels& classes() const { return m_classes; }
    /// The current task, or in Sort the class in focus. It is `TaskId::Sort` if there is no class.
    TaskId focus() const { return m_focus; }
    /// For one of the classes, or else the first. It emits nothing.
    void setFocus(TaskId taskId);
    /// An image's own mark for the current task or one of the classes.
    Mark markIn(TaskId taskId, ItemId item) const;

    /// Those of the focus. In Sort they include what the picks of other classes imply.
    const Marks& marks() const { return m_marks; }
    const Labels& labels() const { return m_labels; }
    /// The image's own label, else `Label::Reference` if its folder makes it that.
    Label labelOf(ItemId item) const;
    /// The images that are labeled wanted, or shifted.
    Items picks() const { return itemsWith(m_labels, Label::Positive); }
    /// `Label::None` clears a label. The images need not be in the pool.
    Result<> set(const QMap<TaskId, Marks>& changes);

    /// Keeps every question's labels with their pictures, as `matchLabels` does, in the background.
    /// Without the whole `catalog` it looks for no picture elsewhere.
    void followContent(const std::shared_ptr<const Catalog>& catalog);
    /// The same, at once.
    Result<> followContentNow(const std::shared_ptr<const Catalog>& catalog);
    /// Of every question, as last found.
    const QList<StoredLabel>& orphans() const { return m_orphans; }
    Result<> forgetOrphans();

    /// Both are empty in Find.
    Items reference() const;
    const QStringList& referenceFolders() const { return m_referenceFolders.own; }
    /// Whether a folder or an image has been marked as reference.
    bool hasReference() const;
    /// The images of the pool that Drift compares with the reference.
    Items compared() const;
    Result<> setReferenceFolder(const QString& folder, bool isReference);

Q_SIGNALS:
    /// Not after `load`. `teaches` is false if only the audit's answers changed.
    void changed(bool teaches = true);
    /// Labels have left their names, so steps that were made under those cannot be undone.
    void moved();
    /// There are other orphans than before, and the pool holds none of their pictures.
    void orphaned();
    void problem(const QString& message);

private:
    Result<> adopt(const MatchedLabels& matched, bool searched);

    const Pool* m_pool;
    FileHashes* m_hashes;
    LatestJob m_matching;
    QList<StoredLabel> m_orphans;
    qsizetype m_orphansTold = 0;
    std::optional<Project> m_project;
    TaskId m_taskId = TaskId::FirstConcept;
    TaskId m_focus = TaskId::FirstConcept;
    SortLabels m_classes;
    Marks m_marks;
    Labels m_labels;
    ReferenceFolders m_referenceFolders;
};

} // namespace kindred
