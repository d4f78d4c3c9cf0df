#include "ui/shell/importer.h"

#include "base/errors.h"
#include "base/words.h"
#include "project/classlists.h"
#include "project/labelwriter.h"
#include "results/wording.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QLabel>
#include <QListWidget>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kOverrule = "&Overrule mine"_L1;

/// Empty if it is cancelled.
QMap<QString, Label> askForClasses(const QDir& parent, const QStringList& names, Task task,
                                   QWidget* window)
{
    QDialog dialog(window);
    dialog.setWindowTitle(u"Import labels from class folders"_s);
    auto* list = new QListWidget;
    list->setAccessibleName(u"Class folders"_s);
    for (const QString& name : names) {
        (new QListWidgetItem(name, list))->setCheckState(Qt::Unchecked);
    }
    list->setCurrentRow(0);
    auto* others =
        new QCheckBox(u"Label the &other folders as %1"_s.arg(sideName(task, Label::Negative)));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(plainLabel(
        u"Tick the folders whose images are %1."_s.arg(sideName(task, Label::Positive))));
    layout->addWidget(list);
    layout->addWidget(others);
    layout->addWidget(buttons);

    QMap<QString, Label> folders;
    for (int row = dialog.exec() == QDialog::Accepted ? 0 : list->count(); row < list->count();
         ++row) {
        const bool ticked = list->item(row)->checkState() == Qt::Checked;
        if (ticked || others->isChecked()) {
            folders.insert(parent.filePath(names[row]), ticked ? Label::Positive : Label::Negative);
        }
    }
    return folders;
}

} // namespace

Importer::Importer(TaskSession& session, Labeler& labeler, Banner& banner, QWidget* window)
    : QObject(window), m_session(&session), m_labeler(&labeler), m_banner(&banner),
      m_window(window), m_job(session.project().jobs(), JobRunner::Lane::Files)
{
    connect(&session, &TaskSession::taskDeleted, this,
            [this] { m_banner->withdrawOffer(kOverrule); });
    connect(&session, &TaskSession::taskChanged, this, [this] {
        m_banner->withdrawOffer(kOverrule);
        if (m_job.active()) {
            m_job.drop();
            m_banner->add(
                u"The import was dropped, since its labels were meant for what was open before."_s);
        }
    });
}

void Importer::fromList(const QString& file)
{
    const QList<NamedTask> tasks = m_session->siblings().value_or(QList<NamedTask>());
    const auto current = std::ranges::find(tasks, m_session->taskId(), &NamedTask::taskId);
    if (!file.isEmpty()) {
        start({.file = file,
               .category = current == tasks.end() ? QString() : current->name,
               .ofSort = m_session->sorts(),
               .classes = {m_session->book().classes().names(),
                           m_session->book().classes().overlap}});
    }
}

void Importer::fromFolders(const QString& parent)
{
    if (parent.isEmpty() || m_session->sorts()) {
        fromList(parent);
        return;
    }
    const QStringList names = QDir(parent).entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    const auto folders = askForClasses(parent, names.isEmpty() ? QStringList{parent} : names,
                                       m_session->task(), m_window);
    if (!folders.isEmpty()) {
        start({.folders = folders});
    }
}

void Importer::start(const LabelSource& source)
{
    if (m_job.active()) {
        m_banner->add(u"An import is under way. Start the next when it has ended."_s);
        return;
    }
    m_job.start<ImportedLabels>(
        [source, roots = m_session->project().pool().roots(),
         catalog = m_session->project().explorer().wholeCatalog()](const Job& job) {
            return importLabels(source, roots, catalog.get(), job);
        },
        [this, source](const Result<ImportedLabels>& imported) {
            if (imported && !source.file.isEmpty()) {
                m_banner->check(m_session->project().rememberList(source.file));
            }
            imported ? apply(*imported, source) : m_banner->add(messageOf(imported.error()));
        });
}

void Importer::apply(const ImportedLabels& imported, const LabelSource& source)
{
    for (const QString& warning : imported.warnings) {
        if (!warning.isEmpty()) {
            m_banner->add(warning);
        }
    }
    if (imported.detections) {
        if (m_banner->check(
                m_session->useDetections(normalPath(source.file), imported.detections))) {
            Q_EMIT announced(u"Took in the detections of %1."_s.arg(
                countText(imported.detections->ofImages.size(), u"image"_s)));
        }
    } else if (!source.ofSort) {
        const auto [changes, conflicts] = effectOfList(m_session->book().marks(), imported.marks);
        const TaskId taskId = m_session->taskId();
        applyEffect({{taskId, changes}}, imported.marks.size() - conflicts.size(),
                    {{taskId, conflicts}}, conflicts.size());
    } else {
        m_labeler->addClasses(imported.classes.names(), [&] {
            const auto [changes, conflicts, conflicting] =
                effectOfList(m_session->book().classes(), imported.classes);
            applyEffect(changes, imported.classes.items().size() - conflicting.size(), conflicts,
                        conflicting.size());
        });
    }
}

void Importer::applyEffect(const QMap<TaskId, Marks>& changes, qsizetype taken,
                           const QMap<TaskId, Marks>& conflicts, qsizetype conflicting)
{
    const QString count = countText(taken, u"label"_s);
    if (!m_labeler->applyToTasks(changes, u"import of "_s + count)) {
        return;
    }
    Q_EMIT announced(u"Imported %1."_s.arg(count));
    if (conflicting == 0) {
        return;
    }
    const QString kept = countText(conflicting, u"label"_s);
    m_banner->offer(u"The import contradicts %1 of yours. Yours were kept."_s.arg(kept), kOverrule,
                    [this, conflicts, kept] {
                        m_banner->withdrawOffer(kOverrule);
                        if (m_labeler->applyToTasks(conflicts, u"overruling of "_s + kept)) {
                            Q_EMIT announced(u"Changed %1. Ctrl+Z takes that back."_s.arg(kept));
                        }
                    });
}

} // namespace kindred
