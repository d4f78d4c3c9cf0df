#pragma once

// What a command takes from an existing project, and what it adds to one.

#include "batch/batch.h"
#include "project/labelmatch.h"

namespace kindred {

/// The project of a command's --project, which need not exist yet and may not be asked for at all.
class BatchProject {
public:
    /// `hashes` must outlive the result.
    static Result<BatchProject> open(const Delivery& delivery, FileHashes& hashes);

    /// No export may replace one of these.
    const QStringList& inputFiles() const { return m_inputFiles; }
    const Preparation& preparation() const { return m_preparation; }

    /// The name of the reference that a Drift run on these folders belongs to: one that they
    /// include whole, else a new one. Empty for the first.
    Result<QString> referenceNameFor(const QStringList& folders) const;
    /// The labels for a run on the folder `root`: the project's own for the concept, or for Drift,
    /// and those `listed` that no person contradicts. Blocks.
    Result<Marks> labelsWith(const Marks& listed, Task task, const QString& conceptName,
                             const QString& root, const Job& job);
    /// The same for Sort, whose classes are the project's and then the others that are `listed`.
    Result<SortLabels> classesWith(const SortLabels& listed, const QString& root, const Job& job);
    Result<SortLabels> classes() const;

    /// Sentences for the run, by their codes.
    void warn(Run& run) const;

    /// Adds the pool, the listed labels, the truth and the run, and gives `findings` its batches.
    /// `sources` are the folders and lists that the labels came from.
    Result<> add(const QStringList& sources, Findings& findings);

private:
    BatchProject(Delivery delivery, FileHashes& hashes);

    /// What the list changes, as the project is now.
    Result<Marks> changesTo(const Marks& present, TaskId taskId);
    Result<> addLabels(const Run& run, const QStringList& sources);
    Result<SortLabels> classesToList() const;
    Result<ClassChanges> classChangesTo(const SortLabels& present);
    /// Gives the run's labels the tasks that their classes now have.
    Result<> addClassLabels(Run& run, const QStringList& sources);
    Result<MatchedLabels> matchedLabels(const QString& root, const Job& job);
    Result<> addSettings(const Run& run);

    Delivery m_delivery;
    FileHashes* m_hashes;
    std::optional<Project> m_project;
    QStringList m_inputFiles;
    Preparation m_preparation;
    Marks m_listed;
    SortLabels m_listedClasses;
    Items m_conflicts;
    QString m_orphanWarning;
};

} // namespace kindred
