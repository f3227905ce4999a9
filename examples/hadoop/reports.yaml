# The warehouse keeps dates as text, such as 20250131. Text that is no date gives null.
kind: function
name: extractDate
parameters: [digits]
sql: try_strptime(digits, '%Y%m%d')::date
---
# AccountDetail, DebtDetail and their fields are the names in the metadata store.
kind: report
name: 1
label: 定期提前支取 Term deposits drawn before they are due
from: {dataset: AccountDetail, as: a}
joins:
  - {dataset: DebtDetail, as: b, type: inner, condition: b.AccountNo = a.AccountNo}
where: >
  extractDate(a.TransactionDate) < extractDate(b.DueDate) and b.LoanFlag = 'D' and a.DebitCredit = 'D'
columns: [a.SerialNo, a.AccountNo, a.TransactionDate, a.Amount, b.DueDate, a.Region]
orderBy: [a.TransactionDate]
access:
  rows: a.Region in user.regions
