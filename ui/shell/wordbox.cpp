#include "ui/shell/wordbox.h"

#include "base/words.h"

#include <QMessageBox>

namespace kindred {

WordBox::WordBox(TaskSession& session, Banner& banner) : m_session(&session), m_banner(&banner)
{
    setObjectName("words");
    setAccessibleName(tr("Search by words"));
    setPlaceholderText(tr("Search by words"));
    setToolTip(tr("Say what you want, and press Enter."));
    setFixedWidth(fontMetrics().averageCharWidth() * 28);
    connect(this, &QLineEdit::returnPressed, this, &WordBox::search);
    for (const auto signal :
         {&TaskSession::opened, &TaskSession::taskChanged, &TaskSession::settingsChanged}) {
        connect(&session, signal, this, &WordBox::refresh);
    }
    refresh();
}

bool WordBox::mayUse(const EncoderChoice& encoder)
{
    const qint64 bytes = encoder.name.contains(kWordEncoder) ? bytesToDownload(kWordEncoder) : 0;
    return bytes == 0 ||
           QMessageBox::question(this, tr("Search by words"),
                                 tr("Words need the model SigLIP 2, which is a download of %1. It "
                                    "is kept for later searches. Download it now?")
                                     .arg(bytesText(bytes))) == QMessageBox::Yes;
}

void WordBox::search()
{
    const RunSettings settings = m_session->settingsWith(text());
    if (!mayUse(settings.encoder)) {
        return;
    }
    const Result<> taken = m_session->setSettings(settings);
    m_banner->check(taken);
    if (taken && !settings.words.isEmpty()) {
        Q_EMIT searched();
    }
}

void WordBox::refresh()
{
    setEnabled(m_session->project().isOpen() && m_session->task() == Task::Find);
    setText(m_session->settings().words);
}

} // namespace kindred
