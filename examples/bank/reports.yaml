# Five audit reports. An admin sees every row; anyone else sees the regions named in their token:
#   reckoner token DIR --role viewer --attr regions=华东 --attr regions=华南
kind: report
name: 1
label: 挂失后提前支取 Term deposits drawn after a loss report
from: {dataset: AccountDetail, as: a}
joins:
  - {dataset: DebtDetail, as: b, type: inner, condition: b.AccountNo = a.AccountNo}
  # One to many: a withdrawal is listed once for each loss reported before it.
  - {dataset: VoucherJournal, as: c, type: inner, condition: c.AccountNo = a.AccountNo}
where: >
  extractDate(a.TransactionDate) < extractDate(b.DueDate) and b.LoanFlag = 'D'
  and a.DebitCredit = 'D' and a.ReversedSerialNo is null
  and c.EntryType = 'loss' and extractDate(c.EntryDate) < extractDate(a.TransactionDate)
columns:
  - a.SerialNo
  - a.AccountNo
  - a.TransactionDate
  - a.Amount
  - b.DueDate
  - c.VoucherType
  - c.VoucherNo
  - {field: c.EntryDate, label: 挂失日期 Reported lost}
  - name: DaysSinceLoss
    label: 挂失后天数 Days since
    sql: extractDate(a.TransactionDate) - extractDate(c.EntryDate)
  - a.Region
orderBy: [a.TransactionDate]
access:
  rows: a.Region in user.regions
---
kind: report
name: 2
label: 个人定期支取后冲正 Personal term withdrawals later reversed
from: {dataset: AccountDetail, as: a}
joins:
  - {dataset: AccountDetail, as: r, type: inner, condition: r.ReversedSerialNo = a.SerialNo}
  - {dataset: DebtDetail, as: b, type: inner, condition: b.AccountNo = a.AccountNo}
  - {dataset: Customer, as: c, type: inner, condition: c.CustomerNo = b.CustomerNo}
where: a.DebitCredit = 'D' and b.Product = 'term' and c.CustomerType = 'personal'
columns:
  - a.SerialNo
  - a.AccountNo
  - c.CustomerName
  - a.TransactionDate
  - a.TransactionTime
  - a.Amount
  - a.Channel
  - {name: ReversalNo, label: 冲正流水号 Reversal no., sql: r.SerialNo}
  - name: ReversedAt
    label: 冲正时间 Reversed at
    sql: extractDate(r.TransactionDate) + r.TransactionTime
  - a.Region
orderBy: [a.TransactionDate desc, a.TransactionTime desc]
access:
  rows: a.Region in user.regions
---
kind: report
name: 3
label: 非营业时间大额现金 Large cash outside business hours
from: {dataset: AccountDetail, as: a}
joins:
  - {dataset: DebtDetail, as: b, condition: b.AccountNo = a.AccountNo}
  - {dataset: Customer, as: c, condition: c.CustomerNo = b.CustomerNo}
  - {dataset: Branch, as: o, condition: o.BranchNo = a.BranchNo}
where: >
  a.Channel = 'counter' and a.Amount >= 50000
  and a.TransactionTime not between time '09:00' and time '17:30'
columns:
  - a.SerialNo
  - a.TransactionDate
  - a.TransactionTime
  - a.Amount
  - a.Summary
  - c.CustomerName
  - c.RiskRating
  - o.BranchName
  - a.TellerNo
criteriaFields: [a.TransactionDate, a.Amount, a.AccountNo, c.CustomerName, c.RiskRating, o.City, o.Region]
orderBy: [a.Amount desc]
access:
  rows: o.Region in user.regions
---
kind: report
name: 4
label: 柜员自办业务 Tellers serving their own accounts
from: {dataset: AccountDetail, as: a}
joins:
  - {dataset: DebtDetail, as: b, type: inner, condition: b.AccountNo = a.AccountNo}
  - {dataset: Teller, as: t, type: inner, condition: t.TellerNo = a.TellerNo}
  - {dataset: Branch, as: o, condition: o.BranchNo = t.BranchNo}
where: t.CustomerNo = b.CustomerNo
columns:
  - t.TellerNo
  - t.TellerName
  - o.BranchName
  - a.SerialNo
  - a.AccountNo
  - b.Product
  - a.TransactionDate
  - name: NetAmount
    label: 净额 Net amount
    sql: case when a.DebitCredit = 'D' then -a.Amount else a.Amount end
orderBy: [t.TellerNo, a.TransactionDate]
access:
  rows: o.Region in user.regions
---
kind: report
name: 5
label: 账户明细 All postings
from: {dataset: AccountDetail, as: a}
columns:
  - a.SerialNo
  - a.AccountNo
  - a.TransactionDate
  - a.TransactionTime
  - a.DebitCredit
  - a.Amount
  - a.Channel
  - a.Summary
  - a.BranchNo
  - a.Region
orderBy: [a.TransactionDate, a.TransactionTime]
access:
  rows: a.Region in user.regions
