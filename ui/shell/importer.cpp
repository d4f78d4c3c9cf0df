#include "ui/shell/importer.h"

#include "base/errors.h"
#include "base/translation.h"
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

namespace kindred {
namespace {

QString overruleButton()
{
    return tr("&Overrule mine");
}

/// Empty if it is cancelled.
QMap<QString, Label> askForClasses(const QDir& parent, const QStringList& names, Task task,
                                   QWidget* window)
{
    QDialog dialog(window);
    dialog.setWindowTitle(tr("Import labels from class folders"));
    auto* list = new QListWidget;
    list->setAccessibleName(tr("Class folders"));
    for (const QString& name : names) {
        (new QListWidgetItem(name, list))->setCheckState(Qt::Unchecked);
    }
    list->setCurrentRow(0);
    auto* others =
        new QCheckBox(tr("Label the &other folders as %1").arg(sideName(task, Label::Negative)));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(plainLabel(
        tr("Tick the folders whose images are %1.").arg(sideName(task, Label::Positive))));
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
            [this] { m_banner->withdrawOffer(overruleButton()); });
    connect(&session, &TaskSession::taskChanged, this, [this] {
        m_banner->withdrawOffer(overruleButton());
        if (m_job.active()) {
            m_job.drop();
            m_banner->add(tr(
                "The import was dropped, since its labels were meant for what was open before."));
        }
    });
}

void Importer::fromList(const QString& file)
{
    if (!file.isEmpty()) {
        start({.file = file,
               .category = m_session->taskName(),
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
        m_banner->add(tr("An import is under way. Start the next when it has ended."));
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
            Q_EMIT announced(
                tr("Took in the detections of %1.")
                    .arg(countText(imported.detections->ofImages.size(), tr("image"))));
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
    const QString count = countText(taken, tr("label"));
    if (!m_labeler->applyToTasks(changes, tr("import of ") + count)) {
        return;
    }
    Q_EMIT announced(tr("Imported %1.").arg(count));
    if (conflicting == 0) {
        return;
    }
    const QString kept = countText(conflicting, tr("label"));
    m_banner->offer(tr("The import contradicts %1 of yours. Yours were kept.").arg(kept),
                    overruleButton(), [this, conflicts, kept] {
                        m_banner->withdrawOffer(overruleButton());
                        if (m_labeler->applyToTasks(conflicts, tr("overruling of ") + kept)) {
                            Q_EMIT announced(tr("Changed %1. Ctrl+Z takes that back.").arg(kept));
                        }
                    });
}

} // namespace kindred
