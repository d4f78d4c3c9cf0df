#include "ui/exports/exportdialog.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "pipeline/runassets.h"
#include "report/exporter.h"
#include "results/measures.h"
#include "results/sortresults.h"
#include "results/wording.h"
#include "session/tasksession.h"
#include "ui/charts/look.h"
#include "ui/widgets/pathfield.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

namespace kindred {
namespace {

/// In the order of `Which`.
QStringList imageChoices(const TaskSession& session, qsizetype selected)
{
    const Run& run = session.runs().ranking().run;
    const Labels labels = session.sorts() ? labelsOf(session.book().classes().overallMarks())
                                          : session.book().labels();
    const qint64 scored = session.runs().ranked().size();
    QStringList choices{
        run.isSort()
            ? tr("With a class (%1)")
                  .arg(countText(scored - countClasses(run, session.book().classes()).value({})))
            : tr("Predicted %1 (%2)")
                  .arg(sideName(session.task(), Label::Positive),
                       countText(countPredicted(run, labels))),
        tr("Labeled (%1)").arg(countText(std::ranges::count_if(labels, isAnswer))),
        tr("All that have a score (%1)").arg(countText(scored))};
    if (selected > 0) {
        choices << tr("Selected in the gallery (%1)").arg(countText(selected));
    }
    return choices;
}

/// Empty if the output can be written. `run` may be null.
QString whyNotOffered(Output output, const Run* run)
{
    if (run == nullptr) {
        return comesFromRun(output) ? tr("This needs a run.") : QString();
    }
    if (output == Output::Maps && run->detail != DetailOutcome::Patches) {
        return whyNoHeatMaps(*run);
    }
    if (output == Output::ModelFolder && run->applied) {
        return tr("These scores are from a model that is saved already.");
    }
    if (output == Output::ModelFolder && run->model.empty()) {
        return kNoModelOfDetections;
    }
    return output == Output::ModelFolder && run->settings.encoder.isImported() ? kNoModelOfImported
                                                                               : QString();
}

} // namespace

ExportDialog::ExportDialog(const TaskSession& session, ExportRequest last, const QString& folder,
                           QWidget* parent)
    : QDialog(parent), m_session(&session), m_last(std::move(last)), m_kinds(new QListWidget),
      m_help(plainLabel()),
      m_target(new PathField("exportTarget", folder,
                             [this](const QString& start) { return browse(start); })),
      m_naming(new QComboBox), m_images(new QComboBox),
      m_keepFolders(new QCheckBox(tr("&Keep each image’s subfolders"))),
      m_note(new QPlainTextEdit(m_last.note)), m_remark(boldLabel()), m_form(new QFormLayout)
{
    setWindowTitle(tr("Export"));
    m_naming->setObjectName("exportNaming");
    m_keepFolders->setObjectName("keepFolders");
    m_keepFolders->setChecked(m_last.keepsFolders);
    m_images->setObjectName("exportImages");
    m_images->addItems(imageChoices(session, m_last.selection.size()));
    m_note->setObjectName("exportNote");
    m_note->setPlaceholderText(tr("Anything that the reader should know. This is optional."));
    m_note->setTabChangesFocus(true);
    m_note->setMaximumHeight(5 * fontMetrics().lineSpacing());
    m_remark->setObjectName("exportRemark");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    m_export = buttons->button(QDialogButtonBox::Ok);

    m_form->addRow(m_help);
    m_form->addRow(tr("Write &to"), m_target);
    m_form->addRow(tr("Named &for"), m_naming);
    m_form->addRow(tr("&Images"), m_images);
    m_form->addRow(QString(), m_keepFolders);
    m_form->addRow(tr("&Note"), m_note);
    m_form->addRow(m_remark);
    auto* right = new QVBoxLayout;
    right->addLayout(m_form);
    right->addStretch();
    right->addWidget(buttons);
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(12);
    layout->addWidget(m_kinds);
    layout->addLayout(right, 1);
    resize(700, 450);

    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_target, &PathField::changed, this, &ExportDialog::showTarget);
    m_target->setPath(
        QFileInfo(m_last.targets.isEmpty() ? QString() : m_last.targets.first()).isAbsolute()
            ? m_last.targets.first()
            : tr("name"));
    addKinds();
}

void ExportDialog::addKinds()
{
    const Run* run = m_session->runs().shown();
    m_kinds->setObjectName("exportKinds");
    m_kinds->setAccessibleName(tr("What to export"));
    m_kinds->setSpacing(3);
    int current = m_last.targets.isEmpty() ? 0 : std::to_underlying(m_last.targets.firstKey());
    for (const OutputKind& kind : outputKinds()) {
        auto* item = new QListWidgetItem(kind.title, m_kinds);
        if (const QString why = whyNotOffered(kind.output, run); !why.isEmpty()) {
            item->setFlags(Qt::NoItemFlags);
            item->setToolTip(why);
        }
    }
    if (m_kinds->item(current)->flags() == Qt::NoItemFlags) {
        current = std::to_underlying(Output::LabelList);
    }
    m_kinds->setFixedWidth(m_kinds->sizeHintForColumn(0) + 36);
    connect(m_kinds, &QListWidget::currentRowChanged, this, &ExportDialog::showKind);
    m_kinds->setCurrentRow(current);
    m_kinds->setFocus();
}

const OutputKind& ExportDialog::kind() const
{
    return outputKinds()[m_kinds->currentRow()];
}

void ExportDialog::showKind()
{
    const QStringList disclosures = disclosuresOf({kind().output}, m_session->runs().ranking().run);
    m_help->setText((QStringList{kind().help} + disclosures).join(u' '));
    const bool hasPath = kind().namings.isEmpty();
    if (hasPath) {
        m_target->setPath(m_last.targets.value(
            kind().output, QFileInfo(m_target->path()).dir().filePath(kind().usualName)));
    }
    m_naming->clear();
    m_naming->addItems(kind().namings);
    m_naming->setCurrentText(m_last.targets.value(kind().output));
    m_form->setRowVisible(m_target, hasPath);
    m_form->setRowVisible(m_naming, !hasPath);
    m_form->setRowVisible(m_keepFolders,
                          kind().output == Output::Copies || kind().output == Output::Links);
    showTarget();
    m_form->setRowVisible(m_images, kind().images.has_value());
    m_images->setCurrentIndex(std::to_underlying(kind().images.value_or(Which::All)));
    m_form->setRowVisible(m_note,
                          kind().output == Output::Report || kind().output == Output::ModelFolder);
}

void ExportDialog::showTarget()
{
    const QFileInfo target(m_target->path());
    const bool hasPath = m_naming->count() == 0;
    const bool taken =
        hasPath && (target.isDir() ? !QDir(target.filePath()).isEmpty() : target.exists());
    m_remark->setText(taken ? tr("That name is taken.") : QString());
    m_export->setText(taken ? tr("&Replace") : tr("&Export"));
    m_export->setEnabled(!hasPath || !target.filePath().isEmpty());
}

QString ExportDialog::browse(const QString& start)
{
    if (!kind().isFolder()) {
        return QFileDialog::getSaveFileName(this, tr("Export to"), start, {}, nullptr,
                                            QFileDialog::DontConfirmOverwrite);
    }
    const QString parent = QFileDialog::getExistingDirectory(
        this, tr("Choose where the new folder goes"), QFileInfo(start).path());
    return parent.isEmpty() ? QString() : QDir(parent).filePath(QFileInfo(start).fileName());
}

ExportRequest ExportDialog::request() const
{
    return {
        {{kind().output, kind().namings.isEmpty() ? m_target->path() : m_naming->currentText()}},
        static_cast<Which>(m_images->currentIndex()),
        m_last.selection,
        m_note->toPlainText(),
        m_keepFolders->isChecked()};
}

void ExportDialog::accept()
{
    if (const QString path = m_target->path();
        kind().namings.isEmpty() && !kind().isFolder() && QFileInfo(path).suffix().isEmpty()) {
        m_target->setPath(QFileInfo(path).isDir()
                              ? QDir(path).filePath(kind().usualName)
                              : path + u'.' + QFileInfo(kind().usualName).suffix());
        // No one has been told yet that this name is taken.
        if (QFileInfo::exists(m_target->path())) {
            return;
        }
    }
    const auto sound = m_session->project().checkExport(request());
    sound ? QDialog::accept() : m_remark->setText(messageOf(sound.error()));
}

} // namespace kindred
