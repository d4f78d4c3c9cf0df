#include "ui/watch/watchdialog.h"

#include "base/errors.h"
#include "base/words.h"
#include "models/modelfolder.h"
#include "session/workspace.h"
#include "ui/charts/look.h"
#include "ui/widgets/pathfield.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

using namespace Qt::StringLiterals;

namespace kindred {

WatchDialog::WatchDialog(Workspace& workspace, const QString& model, const QString& base,
                         QWidget* parent)
    : QDialog(parent), m_workspace(&workspace),
      m_model(new PathField("watchModel", base,
                            [this](const QString& start) {
                                return QFileDialog::getExistingDirectory(
                                    this, u"Choose the model’s folder"_s, start);
                            })),
      m_folder(new PathField("watchFolder", base,
                             [this](const QString& start) {
                                 return QFileDialog::getExistingDirectory(
                                     this, u"Choose the folder to watch"_s, start);
                             })),
      m_falseAlarms(new QLineEdit(countText(kDefaultImagesPerFalseAlarm))),
      m_silence(new QLineEdit), m_remark(plainLabel())
{
    setWindowTitle(u"Watch a folder"_s);
    m_falseAlarms->setObjectName("falseAlarms");
    m_silence->setObjectName("silence");
    m_silence->setPlaceholderText(u"never, or a time such as 10 min"_s);
    m_remark->setObjectName("watchRemark");
    m_remark->setAlignment(Qt::AlignTop);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(u"&Watch"_s);
    auto* form = new QFormLayout;
    form->addRow(u"&Model"_s, m_model);
    form->addRow(u"&Folder"_s, m_folder);
    form->addRow(u"&Images for each false alarm, at least"_s, m_falseAlarms);
    form->addRow(u"Alarm after a &silence of"_s, m_silence);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(m_remark, 1);
    layout->addWidget(buttons);
    resize(640, 220);

    connect(buttons, &QDialogButtonBox::accepted, this, &WatchDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_model, &PathField::changed, this, &WatchDialog::showModel);
    m_model->setPath(model);
    showModel();
    (model.isEmpty() ? m_model : m_folder)->setFocus();
}

void WatchDialog::showModel()
{
    const auto task = taskOfModel(m_model->path());
    m_falseAlarms->setEnabled(task != Task::Find);
    if (!task) {
        m_remark->setText(u"A model is a folder that Export has written. It holds model.json."_s);
    } else {
        m_remark->setText(
            task == Task::Drift
                ? u"This Drift model flags odd images as they arrive, and raises an alarm when the stream changes."_s
                : u"This model reports its hits as they arrive."_s);
    }
}

Result<> WatchDialog::startWatch()
{
    if (!taskOfModel(m_model->path()) || !QFileInfo(m_folder->path()).isDir()) {
        return failure("Choose both a model and a folder that exists.");
    }
    TRY_ASSIGN(const WatchSettings settings,
               WatchSettings::parse(m_falseAlarms->text(), m_silence->text()));
    TRY(m_workspace->project().isOpen() ? Result<>() : m_workspace->open(m_folder->path()));
    m_workspace->watch().start(m_model->path(), m_folder->path(), settings);
    return {};
}

void WatchDialog::accept()
{
    const Result<> started = startWatch();
    started ? QDialog::accept() : m_remark->setText(messageOf(started.error()));
}

} // namespace kindred
